//! Small games, where the right move is known.

use std::collections::HashSet;

use noughts_sdk::{Options, Position, Seat, Seats, Value};

use crate::support::{Bot, after, best_worth, grid, play, worth};

/// Visits each unfinished position once, and counts the finished ones too.
fn each_position(
    position: &mut Position,
    seen: &mut HashSet<Vec<u8>>,
    visit: &mut impl FnMut(&mut Position),
) {
    if seen.insert(position.key().to_vec()) && position.turn().is_some() {
        visit(position);
        for mv in position.moves().unwrap() {
            position.play(mv).unwrap();
            each_position(position, seen, visit);
            position.undo();
        }
    }
}

#[test]
fn minimax_takes_the_quickest_win_and_the_slowest_loss_in_every_position_of_3x3() {
    let game = grid(&[3, 3], 3, 2, &[]);
    let (mut bot, mut seen, mut seed) = (Bot::minimax(&game, 1_000_000), HashSet::new(), 0);
    each_position(&mut after(&game, &[]), &mut seen, &mut |position| {
        seed += 1;
        let (mv, best) = (bot.choose(position, seed), best_worth(position));
        assert_eq!(worth(position, mv), best, "{mv} after {:?}", position.history());
        if position.moves().unwrap().len() > 1 {
            assert_eq!(bot.report.score, Some(best.signum().into()), "{:?}", position.history());
        }
    });
    assert_eq!(seen.len(), 5478);
}

#[test]
fn a_search_that_ends_before_its_budget_has_found_a_perfect_move() {
    for flags in [&["misere"][..], &["wrap"], &["gravity"]] {
        let game = grid(&[3, 3], 3, 2, flags);
        let (mut bots, mut seed) = (Bot::searchers(&game, 1_000_000), 0);
        each_position(&mut after(&game, &[]), &mut HashSet::new(), &mut |position| {
            seed += 1;
            if position.history().len() >= 3 && seed % 5 == 0 {
                let best = best_worth(position).signum();
                for bot in &mut bots {
                    let mv = bot.choose(position, seed);
                    let context = (&bot.name, flags, position.history().to_vec());
                    assert_eq!(worth(position, mv).signum(), best, "{context:?}");
                }
            }
        });
    }
}

/// Tries every reply to the bot, and fails the test if one of them wins.
fn attack(position: &mut Position, bot: &mut Bot, seat: Seat, seen: &mut HashSet<Vec<u8>>) {
    if let Some(outcome) = position.outcome() {
        assert!(outcome.winners.score(seat) >= 0, "{} lost {:?}", bot.name, position.history());
    } else if seen.insert(position.key().to_vec()) {
        let moves = match position.turn() == Some(seat) {
            true => vec![bot.choose(position, seen.len() as u64)],
            false => position.moves().unwrap(),
        };
        for mv in moves {
            position.play(mv).unwrap();
            attack(position, bot, seat, seen);
            position.undo();
        }
    }
}

#[test]
fn no_sequence_of_moves_beats_a_search_at_3x3() {
    let game = grid(&[3, 3], 3, 2, &[]);
    for mut bot in Bot::searchers(&game, 20_000) {
        (0..2).for_each(|seat| attack(&mut after(&game, &[]), &mut bot, seat, &mut HashSet::new()));
    }
}

#[test]
#[ignore = "slow; run it with --release"]
fn no_sequence_of_moves_beats_minimax_at_4x4() {
    let game = grid(&[4, 4], 4, 2, &[]);
    let mut bot = Bot::minimax(&game, 2000);
    (0..2).for_each(|seat| attack(&mut after(&game, &[]), &mut bot, seat, &mut HashSet::new()));
}

#[test]
fn no_ending_of_a_seeded_game_beats_minimax_at_4x4() {
    let game = grid(&[4, 4], 4, 2, &[]);
    let (mut bot, mut rival) = (Bot::minimax(&game, 2000), Bot::mcts(&game, 100));
    for (seed, seat) in (0..40).zip([0, 1].into_iter().cycle()) {
        let mut bots = [&mut bot, &mut rival];
        bots.rotate_right(seat);
        let (_, moves) = play(&game, &mut bots, seed);
        attack(&mut after(&game, &moves[..7]), &mut bot, seat, &mut HashSet::new());
    }
}

#[test]
fn minimax_proves_that_4x4_is_a_draw() {
    let game = grid(&[4, 4], 4, 2, &[]);
    let mut bot = Bot::minimax(&game, 50_000_000);
    bot.choose(&after(&game, &[5, 0]), 1);
    assert_eq!((bot.report.depth, bot.report.score), (Some(14), Some(0.0)));
}

#[test]
fn a_win_in_one_is_taken_with_every_seed() {
    let game = grid(&[3, 3], 3, 2, &[]);
    for mut bot in Bot::searchers(&game, 1000) {
        for seed in 0..100 {
            assert_eq!(bot.choose(&after(&game, &[4, 1, 6, 3]), seed), 2, "{}", bot.name);
        }
    }
}

#[test]
fn the_last_seat_that_can_block_a_line_does() {
    // Seat 1 has two of three in the top row, and seat 3 is to move.
    let game = grid(&[5, 5], 3, 3, &[]);
    for mut bot in Bot::searchers(&game, 20_000) {
        for seed in 0..5 {
            assert_eq!(bot.choose(&after(&game, &[0, 24, 20, 1, 9]), seed), 2, "{}", bot.name);
        }
    }
}

#[test]
fn a_search_beats_two_random_players_from_any_seat() {
    let game = grid(&[6, 6], 4, 3, &[]);
    for mut bot in Bot::searchers(&game, 2000) {
        let (mut first, mut second) = (Bot::random(&game), Bot::random(&game));
        let wins = (0..12).filter(|&seed| {
            let mut bots = [&mut bot, &mut first, &mut second];
            bots.rotate_right(seed % 3);
            play(&game, &mut bots, seed as u64).0 == Seats::only(seed % 3)
        });
        assert!(wins.count() >= 10, "{}", bot.name);
    }
}

#[test]
fn minimax_looks_no_further_than_its_depth() {
    let game = grid(&[7, 6], 4, 2, &["gravity"]);
    let options = Options::default().with("depth", Value::Integer(3));
    let mut bot = Bot::new(&noughts_minimax::plugin(), &options, &game, 1_000_000);
    bot.choose(&after(&game, &[]), 1);
    assert_eq!(bot.report.depth, Some(3));
    assert!(bot.report.nodes <= 7 + (7 + 49) + (7 + 49 + 343));
}
