/* noughts.h: the plugin interface of noughts, for C99 and C++. MIT licence.
 *
 * A plugin is a shared library with one set of rules or one strategy. It defines
 * noughts_plugin(), and links against nothing:
 *
 *     cc -O2 -shared -fPIC -o libmine.so mine.c
 *     noughts check libmine.so
 *
 * Numbers  Seats, cells and marks count from 0. Cells are in reading order: along a row, down a
 *          board, then board by board. A move is any number but NOUGHTS_NONE that the rules choose.
 *
 * Memory   Whoever allocates a thing frees it. A pointer that you are passed is lent for that
 *          call, and one that you return stays yours, unless its comment gives another lifetime.
 *          Text is UTF-8 and ends with a zero byte. A library is never unloaded.
 *
 * Threads  noughts_plugin(), each `create` and every call on a game may come from any thread, and
 *          from several at once. A context or a player is used only by the thread that made it.
 *          So keep nothing that changes in a global.
 *
 * Faults   A call that fails fills in its noughts_fault, and returns false or NULL. Never exit,
 *          throw or longjmp out of a call. Use `log` or `print`, not standard output.
 *
 * Growth   A struct with a `size` may gain fields at its end. In those that you make, set `size`
 *          to its sizeof: the reader takes what lies past it as zero. In those that you are lent,
 *          every field of this header's first release is present; test for a later one with
 *          NOUGHTS_HAS. Structs with no `size` never change.
 */
#ifndef NOUGHTS_H
#define NOUGHTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only if older plugins can no longer be loaded. */
#define NOUGHTS_VERSION 1u
/* No cell, mark, seat or move. */
#define NOUGHTS_NONE UINT32_MAX

#define NOUGHTS_MAX_AXES 6u
#define NOUGHTS_MAX_CELLS 16384u
#define NOUGHTS_MAX_SEATS 64u
#define NOUGHTS_MAX_MARKS 1024u
#define NOUGHTS_MAX_MOVES (1u << 20)       /* legal in one position */
#define NOUGHTS_MAX_STATE_SIZE (1u << 20)  /* bytes */
#define NOUGHTS_MAX_TABLE_CELLS (1u << 23) /* in all of a game's lines, or all its symmetries */

#define NOUGHTS_HAS(pointer, field) \
    ((const char *)&(pointer)->field < (const char *)(pointer) + (pointer)->size)

/* ---- Faults and the log ---------------------------------------------------------------------- */

#define NOUGHTS_FAULT_FAILED 0u  /* You went wrong. A strategy forfeits its game. */
#define NOUGHTS_FAULT_REFUSED 1u /* You cannot work with this game or these options. */
#define NOUGHTS_FAULT_RULES 2u   /* A strategy's call to the rules failed, which is no forfeit. */

/* The caller lends it zeroed. */
typedef struct noughts_fault {
    uint32_t kind;
    char option[64]; /* The option to blame, if any. The host finds the line that set it. */
    char message[4096];
} noughts_fault;

/* For `return noughts_fail(fault, NOUGHTS_FAULT_FAILED, "out of memory");` */
static inline bool noughts_fail(noughts_fault *fault, uint32_t kind, const char *message) {
    fault->kind = kind;
    snprintf(fault->message, sizeof fault->message, "%s", message);
    return false;
}

/* Writes a line to the log that `noughts -v` shows. You may keep it, and call it from any thread. */
typedef void (*noughts_log)(const char *text);

/* Gives the extension of this name, which must live as long as `object`. Where you have none,
 * return NULL and leave the fault alone. NULL with a message in the fault is a failure. */
typedef const void *(*noughts_extension)(void *object, const char *name, noughts_fault *fault);

/* ---- Options --------------------------------------------------------------------------------- */

#define NOUGHTS_KIND_UNSET 0u /* Only in a value: the user gave none, and there is no default. */
#define NOUGHTS_KIND_BOOL 1u
#define NOUGHTS_KIND_INTEGER 2u
#define NOUGHTS_KIND_NUMBER 3u
#define NOUGHTS_KIND_TEXT 4u
#define NOUGHTS_KIND_INTEGERS 5u
#define NOUGHTS_KIND_CELLS 6u

typedef struct noughts_value {
    uint32_t size;
    uint32_t kind;
    int64_t integer; /* Also a boolean, as 0 or 1. */
    double number;
    const char *text;
    const int64_t *integers;
    const char *const *cells; /* As the user wrote them. See `find_cell`. */
    uint32_t count;           /* The length of `integers` or `cells`. */
} noughts_value;

/* The host checks what users give against this, so a plugin parses nothing. */
typedef struct noughts_option_spec {
    uint32_t size;
    uint32_t kind;
    const char *name;
    const char *help;
    const noughts_value *default_value; /* May be NULL. */
    double min;                         /* The range of a number, or of each in a list. */
    double max;                         /* It holds only where min < max. */
} noughts_option_spec;

/* The value of the option that you declared at `index`. A later host's values may be longer than
 * yours, so do not index the array yourself. */
static inline const noughts_value *noughts_option(const noughts_value *options, uint32_t index) {
    return (const noughts_value *)((const char *)options + (size_t)index * options->size);
}

/* ---- Rules -------------------------------------------------------------------------------------
 *
 * A game is the rules with their options fixed. It never changes, and all threads share it.
 * A context is one thread's scratch space for a game.
 * A state is a position: `state_size` bytes, rounded up and aligned to 8, that the caller owns. The
 * caller copies it to undo and to search, so it must hold all that the position is, and no pointers.
 *
 * The host makes a position's third occurrence, and a game that reaches the move limit, a draw.
 */

/* Reads a cell in the variant's notation, on a board with these axes. */
typedef bool (*noughts_find_cell)(const void *host, const uint32_t *sizes, uint32_t axes,
                                  const char *text, uint32_t *cell, noughts_fault *fault);

typedef struct noughts_rules_setup {
    uint32_t size;
    uint32_t seats;               /* From `min_seats` to `max_seats`. */
    const void *data;             /* The plugin's. */
    const noughts_value *options; /* Checked, with defaults filled in. See noughts_option(). */
    uint32_t option_count;
    noughts_log log;
    const void *host; /* For `find_cell`. */
    noughts_find_cell find_cell;
} noughts_rules_setup;

#define NOUGHTS_FEATURE_REPEATS 1u /* A position can occur more than once in a game. */

typedef struct noughts_info {
    uint32_t size;
    uint32_t features; /* A host or strategy that meets a bit it does not know refuses the game. */
    uint32_t axes;
    uint32_t sizes[6]; /* The last two axes are the columns and the rows of a board. */
    uint32_t seats;
    const char *const *marks; /* Each is 1 to 8 characters, with no space or `@`. */
    uint32_t mark_count;
    bool seats_own_marks; /* Mark n is seat n's. */
    bool marks_fall;      /* People may leave out a move's row. */
    uint32_t state_size;
    /* This many bytes at the start of two states are equal exactly when the positions are, seat to
     * move included. Caches and the last move go after them. */
    uint32_t key_size;
    uint32_t max_moves;  /* The most legal moves in any position. */
    const char *summary; /* The rules in words. */
} noughts_info;

/* How much to allocate and copy for a state. */
static inline size_t noughts_state_bytes(const noughts_info *info) {
    return ((size_t)info->state_size + 7) / 8 * 8;
}

typedef struct noughts_standing {
    uint32_t turn;    /* The seat to move, which may be the same again, or NONE at the end. */
    uint64_t winners; /* At the end, a bit for each seat that has won. */
} noughts_standing;

#define NOUGHTS_CELL_BLOCKED 1u /* Never part of the game. */
#define NOUGHTS_CELL_CLOSED 2u  /* No longer in play. */
#define NOUGHTS_CELL_WINNING 4u /* On a line that ended the game. */

typedef struct noughts_cell_view {
    uint32_t mark;  /* Or NONE. */
    uint32_t claim; /* The mark that has won the region that this cell is in, or NONE. */
    uint32_t flags;
} noughts_cell_view;

/* Comes with every cell empty, and no status. */
typedef struct noughts_view {
    uint32_t size;
    noughts_cell_view *cells; /* One for each cell of the board. */
    char status[256];         /* A line for the players. */
} noughts_view;

/* The host names a move MARK@FROM-TO:word from the parts that it has: `to` with any of the others,
 * or a word alone. Comes with every part NONE, and no word. */
typedef struct noughts_move_parts {
    uint32_t size;
    uint32_t from;
    uint32_t to;
    uint32_t mark; /* Only where the mover picks the mark. */
    char word[32]; /* A letter, then letters, digits, `_` or `-`. */
} noughts_move_parts;

typedef struct noughts_rules {
    uint32_t size;
    uint32_t min_seats; /* At least 2. */
    uint32_t max_seats;

    /* Makes a game. Any pointer but NULL will do. */
    void *(*create)(const noughts_rules_setup *setup, noughts_fault *fault);
    /* Optional. Called once, after the game's last context has closed. */
    void (*destroy)(void *game);
    /* The info, and all that it points to, must live as long as the game. */
    const noughts_info *(*info)(void *game);

    /* Optional, as a pair. Without them, the game itself is every thread's context. */
    void *(*open)(void *game, noughts_fault *fault);
    void (*close)(void *context);

    /* Turns a zeroed state into the first position. */
    bool (*start)(void *context, void *state, noughts_fault *fault);
    /* Lists the moves of an unfinished game, at least one, in a fixed order. `moves` has room for
     * `max_moves`. Set `*count` to how many you wrote. */
    bool (*moves)(void *context, const void *state, uint32_t *moves, uint32_t *count,
                  noughts_fault *fault);
    /* Makes a move that is known to be legal. */
    bool (*play)(void *context, void *state, uint32_t move, noughts_fault *fault);
    bool (*standing)(void *context, const void *state, noughts_standing *standing,
                     noughts_fault *fault);
    bool (*view)(void *context, const void *state, noughts_view *view, noughts_fault *fault);
    /* Optional. Without it, a move's number is the cell that it marks. The answer may not depend on
     * any position. It can be asked about any number: fail for one that is no move. */
    bool (*describe)(void *context, uint32_t move, noughts_move_parts *parts, noughts_fault *fault);

    /* Optional. Asked of the game. */
    noughts_extension extension;
} noughts_rules;

/* ---- Strategies --------------------------------------------------------------------------------
 *
 * A player serves one seat for one game. It looks ahead by calling the rules on its own copies of
 * the state. The rules do not check that a move is legal, and know nothing of repetition or the
 * move limit. Of their optional functions, any may be NULL.
 */

typedef struct noughts_game {
    uint32_t size;
    uint32_t move_limit; /* A game that reaches this many moves is a draw. */
    const noughts_rules *rules;
    void *handle; /* What the rules' `create` returned. */
    const noughts_info *info;
    /* Seldom needed. After retain(host), the three above outlive the player, until release(host). */
    const void *host;
    void (*retain)(const void *host);
    void (*release)(const void *host);
    const char *file; /* The library that the rules came from, for messages, or NULL. */
} noughts_game;

/* A context for this thread to call the rules with, or NULL after a fault. */
static inline void *noughts_open(const noughts_game *game, noughts_fault *fault) {
    return game->rules->open ? game->rules->open(game->handle, fault) : game->handle;
}

static inline void noughts_close(const noughts_game *game, void *context) {
    if (context && game->rules->open && game->rules->close) game->rules->close(context);
}

/* For `if (!rules->play(context, state, move, fault)) return noughts_blame_rules(fault);` */
static inline bool noughts_blame_rules(noughts_fault *fault) {
    fault->kind = NOUGHTS_FAULT_RULES;
    return false;
}

typedef struct noughts_strategy_setup {
    uint32_t size;
    const void *data;             /* The plugin's. */
    const noughts_value *options; /* Checked, with defaults filled in. See noughts_option(). */
    uint32_t option_count;
    noughts_log log;
    const noughts_game *game; /* Lives until the player is destroyed. */
} noughts_strategy_setup;

typedef struct noughts_report {
    uint32_t size;
    uint32_t best; /* The best move so far, or NONE. */
    uint64_t nodes;
    uint32_t depth; /* 0 if the search has none. */
    bool has_score;
    double score; /* Higher is better for the mover. */
} noughts_report;

/* Any thread may use its callbacks, with its `host`, until the call that lent it returns. */
typedef struct noughts_search {
    uint32_t size;
    uint32_t threads;        /* The most that you should use. */
    const void *state;       /* Of an unfinished game. Copy it before you play on it. */
    const uint32_t *history; /* Every move from the start of the game. */
    uint32_t history_length;
    uint64_t seed;   /* Your only source of randomness, if games are to be repeatable. */
    uint64_t nodes;  /* Your budget, or UINT64_MAX. */
    uint64_t memory; /* The most bytes that you should use. */
    const void *host;
    /* Seconds. It drops to 0 early when the answer is wanted at once. A player that is still
     * silent 0.25 s past its time forfeits. */
    double (*time_left)(const void *host);
    /* Shows your progress. The last report stands for the whole search. */
    void (*report)(const void *host, const noughts_report *report);
    /* Shows a line to the person watching. */
    void (*print)(const void *host, const char *text);
} noughts_search;

typedef struct noughts_strategy {
    uint32_t size;
    /* Makes a player. Any pointer but NULL will do. It may refuse the game. */
    void *(*create)(const noughts_strategy_setup *setup, noughts_fault *fault);
    /* Optional. */
    void (*destroy)(void *player);
    /* Sets `*move` to a legal move. */
    bool (*choose)(void *player, const noughts_search *search, uint32_t *move,
                   noughts_fault *fault);
    /* Optional. Asked of the player. */
    noughts_extension extension;
    /* Optional, for speed in tournaments. Makes the player just as `create` did, with nothing
     * learnt, for another game in any seat. After a failure it is only destroyed. */
    bool (*restart)(void *player, noughts_fault *fault);
} noughts_strategy;

/* ---- The entry ------------------------------------------------------------------------------- */

/* It, and all that it points to, must live as long as the process. */
typedef struct noughts_descriptor {
    uint32_t abi_version; /* NOUGHTS_VERSION */
    uint32_t size;
    const char *name;  /* Letters, digits, `_` and `-`. */
    const char *about; /* One line, for `noughts list`. */
    const noughts_option_spec *options;
    uint32_t option_count;
    const noughts_rules *rules; /* Set exactly one of these two. */
    const noughts_strategy *strategy;
    const void *data; /* Your own, handed back to `create`. */
} noughts_descriptor;

/* You define this. */
#ifdef __GNUC__
__attribute__((visibility("default")))
#endif
const noughts_descriptor *noughts_plugin(void);

/* ---- Extensions of rules. Everything works without them. ------------------------------------- */

/* Geometry for the screen and for heuristics. It promises nothing about who wins. */
#define NOUGHTS_LINES "lines/1"

typedef struct noughts_lines {
    uint32_t size;
    uint32_t count;
    const uint32_t *starts; /* count + 1 offsets: line n is from starts[n] up to starts[n + 1]. */
    const uint32_t *cells;
} noughts_lines;

/* Promises that the game is exactly this: the seats take turns in order, a move's number is the
 * free cell that it claims, and the first straight run of `length` ends the game. Searches may then
 * bypass the rules. */
#define NOUGHTS_POSITIONAL "positional/1"

#define NOUGHTS_POSITIONAL_GRAVITY 1u /* Only the lowest free cell of a column can be claimed. */
#define NOUGHTS_POSITIONAL_MISERE 2u  /* The run loses, and everyone else wins. */
#define NOUGHTS_POSITIONAL_EXACT 4u   /* A longer run does not count. */
#define NOUGHTS_POSITIONAL_WRAP 8u    /* Runs go off one edge and on at the opposite one. */

/* The same promise, in the same struct, for a game that needs one of these bits too. */
#define NOUGHTS_POSITIONAL_2 "positional/2"

#define NOUGHTS_POSITIONAL_CARO 16u  /* A run of exactly `length` between others' marks does not count. */
#define NOUGHTS_POSITIONAL_RENJU 32u /* Seat 0 needs exactly five, and loses by a move that renju forbids. */

typedef struct noughts_positional {
    uint32_t size;
    uint32_t flags; /* Whoever meets a bit that they do not know uses the plain calls. */
    uint32_t length;
} noughts_positional;

/* Maps of the cells that turn every legal game into a legal game with the same result. */
#define NOUGHTS_SYMMETRIES "symmetries/1"

typedef struct noughts_symmetries {
    uint32_t size;
    uint32_t count;
    const uint32_t *maps; /* One after another, each with the image of every cell. */
} noughts_symmetries;

/* Whole random games, faster than the plain calls can play them. */
#define NOUGHTS_PLAYOUTS "playouts/1"

typedef struct noughts_playouts {
    uint32_t size;
    /* Plays `count` games from an unfinished state, with every legal move as likely as any other,
     * and writes the winners of each. One that is not over after `moves_left` moves is a draw. Draw
     * all randomness from `*seed`, and advance it. */
    bool (*run)(void *context, const void *state, uint32_t moves_left, uint64_t *seed,
                uint64_t *winners, uint32_t count, noughts_fault *fault);
} noughts_playouts;

/* A quick guess at who is winning a game of two seats, which a search uses in place of playouts. */
#define NOUGHTS_ESTIMATE "estimate/1"

typedef struct noughts_estimate {
    uint32_t size;
    /* Of an unfinished state: the mover's chance of a win less that of a loss, from -1 to 1, and
     * the chance of a draw, which may be left at 0. They are the same each time. */
    bool (*run)(void *context, const void *state, double *lead, double *draw, noughts_fault *fault);
} noughts_estimate;

/* The parts of a position that are not on the board, by name. Each is a number or a list of them. */
#define NOUGHTS_VARIABLES "variables/1"

typedef struct noughts_variables {
    uint32_t size;
    uint32_t count;
    const char *const *names;
    const uint32_t *lengths; /* Of each list, or NOUGHTS_NONE for a single number. */
    /* Writes the number or numbers of one variable. */
    bool (*read)(void *context, const void *state, uint32_t index, int64_t *values,
                 noughts_fault *fault);
} noughts_variables;

/* Tells a player why a move is refused. */
#define NOUGHTS_WHY_NOT "why-not/1"

typedef struct noughts_why_not {
    uint32_t size;
    /* `parts` is a move that is not legal in an unfinished state. Its cells and mark are the game's,
     * but it may have any word. `reason` has `room` bytes, and comes empty; if it is left so, the
     * engine gives a reason of its own. */
    bool (*run)(void *context, const void *state, const noughts_move_parts *parts, char *reason,
                uint32_t room, noughts_fault *fault);
} noughts_why_not;

/* What the screen should point out on the board. No search asks for it, so it may be slow. */
#define NOUGHTS_CELL_NOTES "cell-notes/1"

#define NOUGHTS_NOTE_FORBIDDEN 1u /* The mover may play there, but the rules forbid it, so it loses. */
#define NOUGHTS_NOTE_VANISHING 2u /* Its mark leaves the board with the next move. */

typedef struct noughts_cell_notes {
    uint32_t size;
    /* Sets NOUGHTS_NOTE_ bits for an unfinished state. `notes` has a zero for each cell. */
    bool (*run)(void *context, const void *state, uint32_t *notes, noughts_fault *fault);
} noughts_cell_notes;

/* ---- Extensions of strategies ---------------------------------------------------------------- */

/* What positions and moves are worth. */
#define NOUGHTS_ANALYSE "analyse/1"

#define NOUGHTS_PROOF_UNKNOWN 0u
#define NOUGHTS_PROOF_WIN 1u
#define NOUGHTS_PROOF_DRAW 2u
#define NOUGHTS_PROOF_LOSS 3u

/* What a move, or a position with its best move, is worth to the mover. Comes unknown. */
typedef struct noughts_verdict {
    uint32_t move;
    uint32_t proof;
    double estimate; /* From -1 to 1 where nothing is proved, or NaN. */
} noughts_verdict;

typedef struct noughts_analyse {
    uint32_t size;
    /* Judges the position, and each of the `count` verdicts in `moves`, whose moves are set. */
    bool (*run)(void *player, const noughts_search *search, noughts_verdict *position,
                noughts_verdict *moves, uint32_t count, noughts_fault *fault);
} noughts_analyse;

#ifdef __cplusplus
}
#endif

#endif
