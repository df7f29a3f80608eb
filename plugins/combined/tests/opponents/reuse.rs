//! What a search keeps from one move to the next.

use noughts_sdk::{Options, Value};

use crate::support::{Bot, after, grid, worth};

/// Each finishes a small game by itself, so the nodes show how much was left to do.
#[test]
fn a_later_position_takes_fewer_nodes_after_an_earlier_one() {
    for flags in [&[][..], &["exact", "caro"]] {
        let game = grid(&[3, 3], 3, 2, flags);
        let fresh = Bot::searchers(&game, 1_000_000);
        for (mut bot, mut fresh) in Bot::searchers(&game, 1_000_000).into_iter().zip(fresh).take(4)
        {
            let reply = bot.choose(&after(&game, &[4]), 1);
            let mut later = after(&game, &[4, reply, 8 - reply]);
            let [kept, new] = [&mut bot, &mut fresh].map(|bot| bot.choose(&later, 2));
            assert!(bot.report.nodes < fresh.report.nodes, "{} {flags:?}", bot.name);
            assert_eq!([kept, new].map(|mv| worth(&mut later, mv)), [0, 0], "{}", bot.name);
        }
    }
}

#[test]
fn a_bot_that_ponders_takes_any_reply_and_stops_when_it_is_dropped() {
    let (game, options) =
        (grid(&[15, 15], 5, 2, &[]), Options::default().with("ponder", Value::Number(3600.0)));
    for plugin in [
        noughts_combined::plugin,
        noughts_mcts::plugin,
        noughts_minimax::plugin,
        noughts_patterns::plugin,
    ] {
        let (mut bot, mut position) =
            (Bot::new(&plugin(), &options, &game, 0), after(&game, &[112]));
        (bot.nodes, bot.seconds) = (None, 0.02);
        for seed in 0..3 {
            position.play(bot.choose(&position, seed)).unwrap();
            position.play(Bot::random(&game).choose(&position, seed)).unwrap();
        }
        assert!(bot.report.nodes > 0, "{}", bot.name);
    }
}
