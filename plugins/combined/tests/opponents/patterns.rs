//! The search for five in a row and its relatives.

use noughts_sdk::{Game, Options};

use crate::support::{Bot, after, grid, play};

fn patterns(game: &Game, nodes: u64) -> Bot {
    Bot::new(&noughts_patterns::plugin(), &Options::default(), game, nodes)
}

#[test]
fn it_beats_the_tree_under_each_rule_from_the_second_seat() {
    for (size, flags) in
        [(15, &[][..]), (20, &["exact"]), (15, &["renju"]), (15, &["caro", "exact"])]
    {
        let game = grid(&[size, size], 5, 2, flags);
        let wins = (0..3).filter(|&seed| {
            let (mut first, mut second) =
                (Bot::mcts_with("guided", &game, 200), patterns(&game, 10_000));
            play(&game, &mut [&mut first, &mut second], seed).0.contains(1)
        });
        assert!(wins.count() >= 2, "{flags:?}");
    }
}

#[test]
fn it_beats_random_moves_on_any_board_with_any_budget() {
    for (size, line, flags) in [
        (&[40][..], 3, &[][..]),
        (&[9, 9], 4, &["caro"]),
        (&[25, 12], 8, &["exact"]),
        (&[128, 128], 6, &[]),
        (&[15, 15], 5, &["renju"]),
    ] {
        let game = grid(size, line, 2, flags);
        for (nodes, threads, memory) in [(1, 1, 0), (300, 3, 1 << 20)] {
            let mut bot = patterns(&game, nodes);
            (bot.threads, bot.memory) = (threads, memory);
            let (winners, moves) = play(&game, &mut [&mut bot, &mut Bot::random(&game)], 1);
            assert!(winners.contains(0), "{size:?} with {nodes} nodes: {moves:?}");
        }
    }
}

#[test]
fn it_fills_a_board_on_which_nobody_can_win() {
    let game = grid(&[7, 7], 7, 2, &[]);
    let (winners, moves) =
        play(&game, &mut [&mut patterns(&game, 200), &mut patterns(&game, 200)], 1);
    assert_eq!((winners.is_empty(), moves.len()), (true, 49));
}

#[test]
fn under_caro_it_makes_no_five_that_is_shut_at_both_ends() {
    let game = grid(&[15, 15], 5, 2, &["caro", "exact"]);
    // The first seat has 101 to 104, between the second's 100 and 106. The second has a four.
    let position = after(&game, &[101, 100, 102, 106, 103, 0, 104, 1, 200, 2, 170, 3]);
    assert_eq!(patterns(&game, 100).choose(&position, 1), 4);
}

#[test]
fn threads_that_share_the_moves_find_two_open_threes() {
    let game = grid(&[15, 15], 5, 2, &[]);
    // The first seat has two marks in the row of 112, and two in its column.
    let mut position = after(&game, &[110, 0, 111, 14, 82, 210, 97, 224]);
    let mut bots = [patterns(&game, 30_000), patterns(&game, 3000)];
    bots[0].threads = 3;
    while let Some(seat) = position.turn() {
        position.play(bots[seat].choose(&position, 1)).unwrap();
    }
    assert_eq!(position.history().len(), 13, "{:?}", position.history());
}

#[test]
fn a_seed_and_a_node_budget_fix_its_game() {
    let game = grid(&[15, 15], 5, 2, &[]);
    let moves =
        |seed| play(&game, &mut [&mut patterns(&game, 500), &mut patterns(&game, 500)], seed).1;
    assert_eq!(moves(1), moves(1));
    assert!((2..6).any(|seed| moves(seed) != moves(1)));
}

#[test]
fn it_refuses_other_games() {
    for game in
        [grid(&[7, 6], 4, 2, &["gravity"]), grid(&[4, 4, 4], 4, 2, &[]), grid(&[9, 9], 4, 3, &[])]
    {
        let refusal = noughts_patterns::plugin().create_thinker(&game, &Options::default()).err();
        assert!(refusal.unwrap().to_string().contains("`best` plays any game"));
    }
}
