//! Positions too deep for minimax, where the shortcuts do most of the work.

use noughts_sdk::{
    Blueprint, Context, Game, Info, Manifest, Move, MoveSink, Options, Plugin, Position, Proof,
    Result, Rng, Rules, Search, Standing, State, View,
};

use crate::support::{Grid, analyse, play_soundly, rounds, solver, unlimited};

/// Another game's rules, with none of its extensions.
struct Bare(Context);

impl Rules for Bare {
    fn start(&mut self, state: &mut State) -> Result<()> {
        self.0.start(state)
    }

    fn moves(&mut self, state: &State, sink: &mut MoveSink) -> Result<()> {
        let mut moves = Vec::new();
        self.0.append_moves(state, &mut moves)?;
        moves.into_iter().for_each(|mv| sink.push(mv));
        Ok(())
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        self.0.play(state, mv)
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        self.0.standing(state)
    }

    fn view(&mut self, _: &State, _: &mut View) -> Result<()> {
        Ok(())
    }
}

fn bare(game: &Game) -> Game {
    let game = game.clone();
    let plugin = Plugin::rules(Manifest::new("bare", ""), move |_| {
        let info = Info {
            key_size: game.key_size(),
            ..Info::new(*game.shape(), 2, game.state_size(), "")
        };
        let game = game.clone();
        Ok(Blueprint::per_thread(info, move || game.open().map(Bare)))
    });
    plugin.create_game(2, &Options::default(), None, &|_, _| Ok(0)).unwrap()
}

/// A position of this many moves, in which nobody has overlooked a win in one.
fn position_after(grid: &Grid, moves: usize, rng: &mut Rng) -> Position {
    let mut position = grid.start();
    while position.history().len() < moves {
        if !play_soundly(&mut position, rng) {
            (0..=rng.below(moves.min(12))).for_each(|_| _ = position.undo());
        }
    }
    position
}

fn proofs(position: &Position, search: &Search) -> Vec<Option<Proof>> {
    let analysis = analyse(position, &position.moves().unwrap(), search);
    analysis.moves.iter().chain([&analysis.position]).map(|verdict| verdict.proof).collect()
}

#[test]
fn bitboards_agree_with_the_plain_calls() {
    let (mut rng, mut seen) = (Rng(rounds(1)), [0; 3]);
    let walled = Grid { blocked: vec![7, 16, 20], ..Grid::new(&[6, 5], 4, &["gravity"]) };
    for (grid, free) in [
        (Grid::new(&[5, 5], 4, &[]), 12),
        (Grid::new(&[6, 5], 4, &["exact"]), 11),
        (Grid::new(&[5, 5], 4, &["wrap"]), 11),
        (Grid::new(&[4, 4], 3, &["misere"]), 10),
        (Grid::new(&[4, 4, 2], 4, &[]), 12),
        (Grid::new(&[9, 8], 5, &[]), 11),
        (Grid::new(&[7, 6], 4, &["gravity"]), 17),
        (Grid::new(&[6, 5], 4, &["gravity"]), 17),
        (Grid::new(&[8, 7], 5, &["gravity"]), 15),
        (Grid::new(&[9, 7], 4, &["gravity"]), 15),
        (Grid::new(&[3, 4, 4], 4, &["gravity"]), 13),
        (walled, 18),
    ] {
        let game = grid.game().unwrap();
        for round in 0..rounds(12) {
            let position =
                position_after(&grid, game.shape().cells() - free + rng.below(2), &mut rng);
            let mut plain = Position::start(&bare(&game)).unwrap();
            position.history().iter().for_each(|&mv| plain.play(mv).unwrap());
            let search = Search { threads: 1 + round as usize % 3, ..unlimited() };
            let expected = proofs(&plain, &search);
            assert_eq!(proofs(&position, &search), expected, "{grid:?} {:?}", position.history());
            expected.iter().for_each(|proof| seen[proof.unwrap() as usize] += 1);
        }
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

/// Most defences are ruled out unseen, and most attacks are never tried. Here each is solved alone.
#[test]
fn a_position_is_worth_what_its_best_move_is() {
    let (mut rng, mut seen) = (Rng(rounds(2)), [0; 3]);
    let search = Search { nodes: Some(30_000), ..unlimited() };
    for (grid, moves) in [
        (Grid::new(&[4, 4, 4], 4, &[]), 9),
        (Grid::new(&[6, 5], 4, &[]), 3),
        (Grid::new(&[7, 4], 4, &[]), 7),
        (Grid::new(&[6, 6], 5, &[]), 7),
        (Grid::new(&[7, 6], 4, &["gravity"]), 18),
    ] {
        for _ in 0..rounds(25) {
            let mut position = position_after(&grid, moves + rng.below(4), &mut rng);
            let verdict = analyse(&position, &[], &search).position;
            let Some(value) = verdict.proof else { continue };
            seen[value as usize] += 1;
            let mut second_opinion = solver(position.game());
            for mv in position.moves().unwrap() {
                if value == Proof::Win && Some(mv) != verdict.mv {
                    continue;
                }
                position.play(mv).unwrap();
                let reply = match position.turn() {
                    Some(_) => {
                        second_opinion
                            .analyse(&position, &[], &search)
                            .unwrap()
                            .unwrap()
                            .position
                            .proof
                    }
                    None => Some(Proof::Loss),
                };
                let case = format!("{grid:?} {:?}", position.history());
                if let Some(worth) = reply.map(|reply| 2 - reply as u8) {
                    assert!(worth <= value as u8, "{case}");
                    assert!(worth == value as u8 || Some(mv) != verdict.mv, "{case}");
                }
                position.undo();
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}
