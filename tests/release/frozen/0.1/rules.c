/* Rules for noughts, in C: three in a row on a square board. */

#include <stdlib.h>

#include "noughts.h"

enum { LINE = 3, MAX_SIDE = 8 };

/* Shared by all threads, so only `create` writes to it. */
typedef struct {
    noughts_info info;
    int side;
} Game;

/* All that a position is. The host copies it for undo and search, so it has no pointers. */
typedef struct {
    uint8_t owners[MAX_SIDE * MAX_SIDE]; /* 0 for a free cell, or the seat plus 1. */
    uint8_t marks;
    uint8_t winner; /* As in `owners`. */
} State;

static void *create(const noughts_rules_setup *setup, noughts_fault *fault) {
    static const char *const marks[] = {"X", "O"};
    Game *game = malloc(sizeof *game);
    if (!game) {
        noughts_fail(fault, NOUGHTS_FAULT_FAILED, "out of memory");
        return NULL;
    }
    uint32_t side = (uint32_t)noughts_option(setup->options, 0)->integer;
    game->side = (int)side;
    game->info = (noughts_info){
        .size = sizeof(noughts_info),
        .axes = 2,
        .sizes = {side, side},
        .seats = setup->seats,
        .marks = marks,
        .mark_count = 2,
        .seats_own_marks = true,
        .state_size = sizeof(State),
        .key_size = offsetof(State, marks), /* The rest follows from the cells. */
        .max_moves = side * side,
        .summary = "Take turns marking a free cell. Three in a row win.",
    };
    return game;
}

static const noughts_info *info(void *game) { return &((Game *)game)->info; }

/* The state comes zeroed, which is the empty board. */
static bool start(void *context, void *bytes, noughts_fault *fault) { return true; }

/* A move's number is the cell that it marks, so these rules need no `describe`. */
static bool moves(void *context, const void *bytes, uint32_t *list, uint32_t *count,
                  noughts_fault *fault) {
    const Game *game = context;
    const State *state = bytes;
    *count = 0;
    for (int cell = 0; cell < game->side * game->side; cell++)
        if (!state->owners[cell]) list[(*count)++] = (uint32_t)cell;
    return true;
}

/* How many like marks follow a cell in one direction. */
static int run_from(const Game *game, const State *state, int cell, int across, int down) {
    int side = game->side, x = cell % side + across, y = cell / side + down, length = 0;
    for (; x >= 0 && x < side && y >= 0 && y < side; x += across, y += down, length++)
        if (state->owners[y * side + x] != state->owners[cell]) break;
    return length;
}

static bool is_on_line(const Game *game, const State *state, int cell) {
    static const int steps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    for (int i = 0; i < 4; i++) {
        int ahead = run_from(game, state, cell, steps[i][0], steps[i][1]);
        int behind = run_from(game, state, cell, -steps[i][0], -steps[i][1]);
        if (behind + 1 + ahead >= LINE) return true;
    }
    return false;
}

static bool play(void *context, void *bytes, uint32_t move, noughts_fault *fault) {
    State *state = bytes;
    state->owners[move] = state->marks++ % 2 + 1;
    if (is_on_line(context, state, (int)move)) state->winner = state->owners[move];
    return true;
}

static bool standing(void *context, const void *bytes, noughts_standing *out,
                     noughts_fault *fault) {
    const Game *game = context;
    const State *state = bytes;
    bool over = state->winner || state->marks == game->side * game->side;
    out->turn = over ? NOUGHTS_NONE : state->marks % 2u;
    out->winners = state->winner ? 1u << (state->winner - 1) : 0;
    return true;
}

static bool view(void *context, const void *bytes, noughts_view *out, noughts_fault *fault) {
    const Game *game = context;
    const State *state = bytes;
    for (int cell = 0; cell < game->side * game->side; cell++) {
        if (!state->owners[cell]) continue;
        out->cells[cell].mark = state->owners[cell] - 1u;
        if (is_on_line(game, state, cell)) out->cells[cell].flags = NOUGHTS_CELL_WINNING;
    }
    return true;
}

static const noughts_rules rules = {
    .size = sizeof(noughts_rules),
    .min_seats = 2,
    .max_seats = 2,
    .create = create,
    .destroy = free,
    .info = info,
    .start = start,
    .moves = moves,
    .play = play,
    .standing = standing,
    .view = view,
};

static const noughts_value default_side = {
    .size = sizeof(noughts_value),
    .kind = NOUGHTS_KIND_INTEGER,
    .integer = 3,
};

static const noughts_option_spec options[] = {{
    .size = sizeof(noughts_option_spec),
    .kind = NOUGHTS_KIND_INTEGER,
    .name = "side",
    .help = "The length of the board's side.",
    .default_value = &default_side,
    .min = LINE,
    .max = MAX_SIDE,
}};

static const noughts_descriptor descriptor = {
    .abi_version = NOUGHTS_VERSION,
    .size = sizeof(noughts_descriptor),
    .name = "sample",
    .about = "Three in a row on a square board.",
    .options = options,
    .option_count = 1,
    .rules = &rules,
};

const noughts_descriptor *noughts_plugin(void) { return &descriptor; }
