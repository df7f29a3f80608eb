//! Every bot answers within whatever it is given.

use noughts_sdk::Game;

use crate::support::{Bot, after, create, grid, play};

fn boards() -> [Game; 7] {
    [
        grid(&[2], 1, 2, &[]),
        grid(&[3, 3], 3, 2, &["misere"]),
        grid(&[7, 6], 4, 2, &["gravity"]),
        grid(&[4, 4, 4, 4], 4, 64, &[]),
        grid(&[128, 128], 5, 2, &["exact"]),
        grid(&[16384], 9000, 3, &[]),
        grid(&[5, 5, 5, 5, 5, 5], 4, 2, &[]),
    ]
}

#[test]
fn a_move_is_legal_with_one_node_or_no_time_or_no_memory() {
    for game in boards() {
        let position = after(&game, &[]);
        for mut bot in Bot::searchers(&game, 1) {
            bot.choose(&position, 1);
            (bot.nodes, bot.seconds) = (None, 0.0);
            bot.choose(&position, 1);
            assert_eq!(bot.report.nodes, 0, "{}", bot.name);
            (bot.nodes, bot.seconds, bot.memory) = (Some(30), f64::INFINITY, 0);
            bot.choose(&position, 1);
        }
    }
}

#[test]
fn the_clock_alone_stops_a_search() {
    let game = grid(&[15, 15], 5, 2, &[]);
    for mut bot in Bot::searchers(&game, 1) {
        for threads in [1, 3] {
            (bot.nodes, bot.seconds, bot.threads) = (None, 0.1, threads);
            bot.choose(&after(&game, &[112]), 1);
            assert!((1..100_000).contains(&bot.report.nodes), "{}", bot.name);
        }
    }
}

#[test]
fn threads_share_the_node_budget() {
    let game = grid(&[7, 6], 4, 2, &["gravity"]);
    let mut bot = Bot::mcts(&game, 1000);
    bot.threads = 3;
    bot.choose(&after(&game, &[]), 1);
    assert_eq!(bot.report.nodes, 1000);
}

#[test]
fn a_full_tree_of_estimates_is_pruned_and_grows_on() {
    let game = create(&noughts_ultimate::plugin(), 2, &Default::default(), None);
    for threads in [1, 3] {
        let mut bot = Bot::mcts_with("guided", &game, 3000);
        // There is room for about 200 of those nodes.
        (bot.memory, bot.threads) = (200_000, threads);
        bot.choose(&after(&game, &[]), 1);
        assert_eq!(bot.report.nodes, 3000);
        assert!(play(&game, &mut [&mut bot, &mut Bot::random(&game)], 1).0.contains(0));
        bot.memory = 0;
        bot.choose(&after(&game, &[]), 1);
    }
}

#[test]
fn a_search_goes_on_when_its_memory_is_full() {
    let game = grid(&[7, 6], 4, 2, &["gravity"]);
    for mut bot in Bot::searchers(&game, 2000) {
        bot.memory = 20_000;
        let won = play(&game, &mut [&mut bot, &mut Bot::random(&game)], 1).0.contains(0);
        assert!(won, "{}", bot.name);
    }
}
