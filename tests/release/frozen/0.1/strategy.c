/* A strategy for noughts, in C. It plays any game: it wins at once if it can, and otherwise moves
 * at random. */

#include <stdlib.h>
#include <string.h>

#include "noughts.h"

typedef struct {
    const noughts_game *game;
    void *context;
    uint32_t *moves;
    void *trial; /* A state to try moves on. */
} Player;

static void destroy(void *handle) {
    Player *player = handle;
    noughts_close(player->game, player->context);
    free(player->moves);
    free(player->trial);
    free(player);
}

static void *create(const noughts_strategy_setup *setup, noughts_fault *fault) {
    const noughts_info *info = setup->game->info;
    if (info->features & ~NOUGHTS_FEATURE_REPEATS) {
        noughts_fail(fault, NOUGHTS_FAULT_REFUSED, "the game has a feature that I do not know");
        return NULL;
    }
    Player *player = calloc(1, sizeof *player);
    if (!player) {
        noughts_fail(fault, NOUGHTS_FAULT_FAILED, "out of memory");
        return NULL;
    }
    player->game = setup->game;
    player->moves = calloc(info->max_moves, sizeof *player->moves);
    player->trial = calloc(1, noughts_state_bytes(info));
    if (!player->moves || !player->trial) {
        noughts_fail(fault, NOUGHTS_FAULT_FAILED, "out of memory");
    } else if (!(player->context = noughts_open(setup->game, fault))) {
        noughts_blame_rules(fault);
    } else {
        return player;
    }
    destroy(player);
    return NULL;
}

static bool choose(void *handle, const noughts_search *search, uint32_t *move,
                   noughts_fault *fault) {
    Player *player = handle;
    const noughts_rules *rules = player->game->rules;
    noughts_standing now = {.turn = NOUGHTS_NONE};
    uint32_t count = 0;
    if (!rules->standing(player->context, search->state, &now, fault) ||
        !rules->moves(player->context, search->state, player->moves, &count, fault))
        return noughts_blame_rules(fault);
    if (count == 0) return noughts_fail(fault, NOUGHTS_FAULT_RULES, "the rules gave no move");

    noughts_report report = {.size = sizeof report, .best = player->moves[search->seed % count]};
    for (uint32_t i = 0; i < count && report.nodes < search->nodes; i++) {
        if (search->time_left(search->host) <= 0) break;
        noughts_standing after = {.turn = NOUGHTS_NONE};
        memcpy(player->trial, search->state, noughts_state_bytes(player->game->info));
        if (!rules->play(player->context, player->trial, player->moves[i], fault) ||
            !rules->standing(player->context, player->trial, &after, fault))
            return noughts_blame_rules(fault);
        report.nodes++;
        if (after.turn == NOUGHTS_NONE && (after.winners >> now.turn & 1)) {
            report.best = player->moves[i];
            break;
        }
    }
    search->report(search->host, &report);
    *move = report.best;
    return true;
}

static const noughts_strategy strategy = {
    .size = sizeof(noughts_strategy),
    .create = create,
    .destroy = destroy,
    .choose = choose,
};

static const noughts_descriptor descriptor = {
    .abi_version = NOUGHTS_VERSION,
    .size = sizeof(noughts_descriptor),
    .name = "sample",
    .about = "Wins at once if it can, and otherwise moves at random.",
    .strategy = &strategy,
};

const noughts_descriptor *noughts_plugin(void) { return &descriptor; }
