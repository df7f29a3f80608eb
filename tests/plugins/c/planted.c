/* Tic-tac-toe with every extension, and an option that plants one fault in it. */

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "noughts.h"

typedef struct {
    noughts_info info;
    char fault[32];
} Game;

typedef struct {
    uint8_t owners[9];
    uint8_t last;
    uint8_t marks;
    uint8_t spare[5];
} State;

#define PLANTED(name) (strcmp(((Game *)game)->fault, name) == 0)

static const uint32_t STARTS[] = {0, 3, 6, 9, 12, 15, 18, 21, 24};
static const uint32_t LINES[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 3, 6, 1, 4, 7, 2, 5, 8, 0, 4, 8, 2, 4, 6};
static unsigned calls;

static void *create(const noughts_rules_setup *setup, noughts_fault *fault) {
    static const char *const marks[] = {"X", "O"};
    const noughts_value *chosen = noughts_option(setup->options, 0);
    Game *game = calloc(1, sizeof *game);
    snprintf(game->fault, sizeof game->fault, "%s", chosen->text ? chosen->text : "");
    game->info = (noughts_info){
        .size = sizeof(noughts_info),
        .features = PLANTED("endless") ? NOUGHTS_FEATURE_REPEATS : 0,
        .axes = 2,
        .sizes = {3, 3},
        .seats = 2,
        .marks = marks,
        .mark_count = 2,
        .seats_own_marks = true,
        .state_size = sizeof(State),
        .key_size = PLANTED("short-key") ? 8 : PLANTED("long-key") ? 10 : PLANTED("endless") ? 16 : 9,
        .max_moves = PLANTED("too-many-moves") ? 4 : 9,
    };
    if (PLANTED("short-key")) game->info.features = NOUGHTS_FEATURE_REPEATS;
    return game;
}

static const noughts_info *info(void *game) { return &((Game *)game)->info; }

static bool start(void *game, void *bytes, noughts_fault *fault) {
    if (PLANTED("over-at-once")) ((State *)bytes)->marks = 9;
    return true;
}

static bool moves(void *game, const void *bytes, uint32_t *list, uint32_t *count, noughts_fault *fault) {
    const State *state = bytes;
    bool backwards = PLANTED("unsteady-order") && calls++ / 7 % 2;
    *count = 0;
    for (uint32_t i = 0; i < 9; i++)
        if (!state->owners[backwards ? 8 - i : i]) list[(*count)++] = backwards ? 8 - i : i;
    if (PLANTED("listed-twice") && state->marks == 2) list[(*count)++] = list[0];
    if (PLANTED("writes-on-read")) ((State *)state)->spare[0]++;
    return true;
}

static bool play(void *game, void *bytes, uint32_t move, noughts_fault *fault) {
    State *state = bytes;
    if (PLANTED("changing-name")) calls++;
    if (PLANTED("endless")) {
        if (!++state->spare[0]) state->spare[1]++;
        return true;
    }
    if (state->marks == 3) {
        if (PLANTED("undeclared-repeat")) return true;
        if (PLANTED("refuses-legal-move")) return noughts_fail(fault, 0, "not that one");
        if (PLANTED("overrun")) ((uint8_t *)bytes)[sizeof(State) + 2] = 1;
        if (PLANTED("crash")) raise(SIGSEGV);
        if (PLANTED("exit")) exit(0);
        while (PLANTED("hang")) pause();
    }
    state->owners[move] = state->marks++ % 2 + 1;
    state->last = PLANTED("chance") ? (uint8_t)calls++ : (uint8_t)move;
    return true;
}

static const uint32_t *whole_line(const State *state) {
    for (const uint32_t *line = LINES; line < LINES + 24; line += 3) {
        uint8_t owner = state->owners[line[0]];
        if (owner && owner == state->owners[line[1]] && owner == state->owners[line[2]]) return line;
    }
    return NULL;
}

static bool standing(void *game, const void *bytes, noughts_standing *out, noughts_fault *fault) {
    const State *state = bytes;
    const uint32_t *line = whole_line(state);
    bool full = state->marks == 9 && !PLANTED("stuck");
    out->turn = line || full ? NOUGHTS_NONE : PLANTED("stray-turn") ? state->marks : state->marks % 2u;
    out->winners = !line ? 0 : PLANTED("stray-winner") ? 4 : state->owners[line[0]];
    return true;
}

static bool view(void *game, const void *bytes, noughts_view *out, noughts_fault *fault) {
    const State *state = bytes;
    const uint32_t *line = whole_line(state);
    for (int cell = 0; cell < 9; cell++)
        if (state->owners[cell]) out->cells[cell].mark = state->owners[cell] - !PLANTED("stray-mark");
    for (int i = PLANTED("wrong-winning-cells"); line && i < 3; i++)
        out->cells[line[i]].flags = NOUGHTS_CELL_WINNING;
    return true;
}

static bool describe(void *game, uint32_t move, noughts_move_parts *parts, noughts_fault *fault) {
    parts->to = PLANTED("same-name") && move == 8 ? 7 : PLANTED("stray-cell") ? move + 1 : move;
    if (PLANTED("changing-name") && calls > 2) strcpy(parts->word, "late");
    return true;
}

static bool playouts(void *game, const void *bytes, uint32_t moves_left, uint64_t *seed,
                     uint64_t *winners, uint32_t count, noughts_fault *fault) {
    uint64_t random = *seed + (PLANTED("unseeded-playouts") ? calls++ : 0);
    for (uint32_t i = 0; i < count; i++) {
        State state = *(const State *)bytes;
        uint32_t limit = PLANTED("unlimited-playouts") ? 9 : moves_left;
        for (; limit && state.marks < 9 && !whole_line(&state); limit--) {
            uint32_t cell;
            do {
                random = random * 6364136223846793005u + 1442695040888963407u;
                cell = (random >> 33) % 9;
                if (PLANTED("biased-playouts") && !state.owners[4]) cell = 4;
            } while (state.owners[cell]);
            state.owners[cell] = state.marks++ % 2 + 1;
        }
        winners[i] = whole_line(&state) ? state.owners[*whole_line(&state)] : 0;
    }
    if (!PLANTED("stuck-seed")) *seed = random;
    return true;
}

static const void *extension(void *game, const char *name, noughts_fault *fault) {
    static const uint32_t stray[] = {7, 8, 9}, twice[] = {0, 1, 2, 2, 1, 0};
    static const uint32_t mirror[] = {2, 1, 0, 5, 4, 3, 8, 7, 6}, shift[] = {1, 2, 0, 4, 5, 3, 7, 8, 6};
    static const noughts_lines lines[] = {
        {sizeof(noughts_lines), 8, STARTS, LINES},
        {sizeof(noughts_lines), 7, STARTS, LINES},
        {sizeof(noughts_lines), 1, STARTS, stray},
        {sizeof(noughts_lines), 2, STARTS, twice},
    };
    static const noughts_symmetries symmetries[] = {
        {sizeof(noughts_symmetries), 1, mirror},
        {sizeof(noughts_symmetries), 1, shift},
    };
    static const noughts_positional positional[] = {
        {sizeof(noughts_positional), 0, 3},
        {sizeof(noughts_positional), NOUGHTS_POSITIONAL_MISERE, 3},
        {sizeof(noughts_positional), NOUGHTS_POSITIONAL_GRAVITY, 3},
    };
    static const noughts_playouts runner = {sizeof(noughts_playouts), playouts};
    if (PLANTED("endless")) return NULL;
    if (strcmp(name, NOUGHTS_LINES) == 0) {
        if (PLANTED("failing-lines")) return noughts_fail(fault, 0, "no lines today"), NULL;
        return &lines[PLANTED("missing-line") + 2 * PLANTED("stray-line") + 3 * PLANTED("line-twice")];
    }
    if (strcmp(name, NOUGHTS_SYMMETRIES) == 0 )
        return &symmetries[PLANTED("false-symmetry")];
    if (strcmp(name, NOUGHTS_POSITIONAL) == 0)
        return &positional[PLANTED("false-misere") + 2 * PLANTED("false-gravity")];
    return strcmp(name, NOUGHTS_PLAYOUTS) == 0 ? &runner : NULL;
}

static const noughts_rules rules = {
    sizeof(noughts_rules), 2, 2, create, free, info, NULL, NULL,
    start, moves, play, standing, view, describe, extension,
};

static const noughts_option_spec options[] = {
    {.size = sizeof(noughts_option_spec), .kind = NOUGHTS_KIND_TEXT, .name = "fault"},
};

static const noughts_descriptor descriptor = {
    NOUGHTS_VERSION, sizeof(noughts_descriptor), "planted", "", options, 1, &rules,
};

const noughts_descriptor *noughts_plugin(void) { return &descriptor; }
