//! What the searches know about lines, checked against the rules themselves.

use std::collections::BTreeSet;

use noughts_kernels::{Board, Found, Limits, ThreatSearch};
use noughts_sdk::{Game, Move, Options, Position, Rng, Seats, Value};

use crate::support::{Bot, after, create, grid};

fn games() -> Vec<Game> {
    let blocked = Options::default()
        .with("size", Value::Integers(vec![6, 6]))
        .with("line", Value::Integer(4))
        .with("gravity", Value::Bool(true))
        .with("blocked", Value::Cells(["14", "32", "3"].map(String::from).to_vec()));
    let find_cell = |_: &_, text: &str| Ok(text.parse().unwrap());
    vec![
        grid(&[4, 4, 4], 4, 2, &[]),
        grid(&[9, 9], 5, 2, &[]),
        grid(&[7, 7], 4, 2, &["exact"]),
        grid(&[20], 3, 2, &["exact"]),
        grid(&[6, 5], 4, 2, &["wrap"]),
        grid(&[7, 6], 4, 2, &["gravity"]),
        grid(&[8, 6], 3, 2, &["gravity", "exact"]),
        grid(&[4, 4, 4], 4, 2, &["gravity"]),
        noughts_grid::plugin().create_game(2, &blocked, None, &find_cell).unwrap(),
    ]
}

fn wins_in_one(position: &mut Position) -> BTreeSet<Move> {
    let mover = position.turn();
    let wins = |position: &mut Position, mv| {
        position.play(mv).unwrap();
        let won = position.outcome().map(|outcome| outcome.winners) == mover.map(Seats::only);
        position.undo();
        won
    };
    position.moves().unwrap().into_iter().filter(|&mv| wins(position, mv)).collect()
}

fn each_random_position(game: &Game, games: u64, mut visit: impl FnMut(&mut Position)) {
    for seed in 0..games {
        let (mut position, mut rng) = (after(game, &[]), Rng(seed));
        while position.turn().is_some() {
            visit(&mut position);
            let moves = position.moves().unwrap();
            position.play(moves[rng.below(moves.len())]).unwrap();
        }
    }
}

#[test]
fn the_board_knows_the_moves_and_wins_that_the_rules_do() {
    for game in games().into_iter().chain([grid(&[6, 6], 3, 4, &[])]) {
        let mut board = Board::new(&game).unwrap().unwrap();
        each_random_position(&game, 20, |position| {
            board.follow(position);
            let moves: BTreeSet<_> = board.moves().iter().map(|&cell| Move::from(cell)).collect();
            assert_eq!(moves, position.moves().unwrap().into_iter().collect());
            let wins: BTreeSet<_> = board.wins(board.turn()).map(|cell| cell as Move).collect();
            assert_eq!(wins, wins_in_one(position), "{:?}", position.history());
            let before = board.moves().to_vec();
            board.play_out(&mut Rng(1));
            board.rewind(position.history().len());
            assert_eq!(board.moves(), before);
        });
    }
}

#[test]
fn there_is_no_board_where_threats_would_mislead() {
    let options = Options::default().with("size", Value::Integers(vec![3, 3]));
    let cut_short = create(&noughts_grid::plugin(), 2, &options, Some(8));
    for game in
        [grid(&[3, 3], 3, 2, &["misere"]), grid(&[5, 5], 3, 2, &["wrap", "exact"]), cut_short]
    {
        assert!(Board::new(&game).unwrap().is_none());
    }
}

fn forcing_win(board: &mut Board, threats: u16, jumps: u16, nodes: u64) -> Option<Vec<usize>> {
    let (mut search, seat) = (ThreatSearch::default(), board.turn());
    let found = search.find(board, seat, Limits { threats, jumps }, nodes, &mut || true);
    (found == Some(Found::Win)).then_some(search.moves)
}

/// Plays the threat search's moves against every defence, and fails the test unless they win.
fn carry_out(position: &mut Position, board: &mut Board, threats: u16) {
    if !wins_in_one(position).is_empty() {
        return;
    }
    board.follow(position);
    let win = forcing_win(board, threats, threats, u64::MAX);
    position.play(win.expect("the win has gone")[0] as Move).unwrap();
    for defence in position.moves().unwrap() {
        position.play(defence).unwrap();
        assert!(position.turn().is_some(), "the defence ended {:?}", position.history());
        carry_out(position, board, threats - 1);
        position.undo();
    }
    position.undo();
}

#[test]
fn every_forcing_win_beats_every_defence() {
    for game in games() {
        let (mut board, mut found) = (Board::new(&game).unwrap().unwrap(), 0);
        each_random_position(&game, 40, |position| {
            board.follow(position);
            if found < 12
                && forcing_win(&mut board, 4, 1, u64::MAX).is_some_and(|win| win.len() > 1)
            {
                found += 1;
                carry_out(position, &mut board, 4);
            }
        });
        assert!(found > 0, "{}", game.summary());
    }
}

#[test]
fn with_one_node_a_win_in_one_is_taken_and_a_loss_in_one_is_blocked() {
    for game in games() {
        let mut bots = [Bot::mcts_with("guided", &game, 1), Bot::combined(&game, 1)];
        let mut board = Board::new(&game).unwrap().unwrap();
        each_random_position(&game, 5, |position| {
            board.follow(position);
            let blocks = board.wins(1 - board.turn()).map(|cell| cell as Move).collect();
            let urgent =
                Some(wins_in_one(position)).filter(|wins| !wins.is_empty()).unwrap_or(blocks);
            for bot in &mut bots {
                let mv = bot.choose(position, 1);
                assert!(urgent.is_empty() || urgent.contains(&mv), "{}", bot.name);
            }
        });
    }
}

/// A position of a random game that takes more than three threats to win by force.
fn long_win(game: &Game) -> Position {
    let (mut board, mut found) = (Board::new(game).unwrap().unwrap(), None);
    each_random_position(game, 40, |position| {
        board.follow(position);
        let mut wins =
            |threats, jumps, nodes| forcing_win(&mut board, threats, jumps, nodes).is_some();
        if found.is_none() && wins(14, 0, 100) && !wins(3, 3, u64::MAX) {
            found = Some(position.clone());
        }
    });
    found.unwrap()
}

#[test]
fn long_forcing_wins_are_found_and_played_to_the_end() {
    for game in [grid(&[4; 3], 4, 2, &[]), grid(&[4; 4], 4, 2, &[]), grid(&[15, 15], 5, 2, &[])] {
        let mut position = long_win(&game);
        let (mut attacker, mut defender) =
            (Bot::combined(&game, 20_000), Bot::minimax(&game, 5000));
        let (seat, start) = (position.turn().unwrap(), position.history().len());
        while let Some(turn) = position.turn() {
            let bot = if turn == seat { &mut attacker } else { &mut defender };
            position.play(bot.choose(&position, 1)).unwrap();
            assert_eq!(attacker.report.score, Some(1.0));
        }
        assert_eq!(position.outcome().unwrap().winners, Seats::only(seat));
        assert!(position.history().len() - start >= 9, "{:?}", position.history());
    }
}
