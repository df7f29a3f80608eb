//! Random graphs as games: they have cycles, seats that move twice, and no extension at all.

use noughts_sdk::{
    Blueprint, Game, Info, Manifest, Move, MoveSink, Options, Plugin, Position, Proof, Result, Rng,
    Rules, Search, Seats, Shape, Standing, State, View,
};

use crate::support::{Oracle, analyse, play_on, rounds, solver, unlimited};

/// Each room's standing and exits. A state is a room, and then a byte that is no part of the key.
#[derive(Clone, Debug)]
struct Maze(Vec<(Standing, Vec<u8>)>);

impl Rules for Maze {
    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()> {
        (0..self.0[usize::from(state[0])].1.len()).for_each(|exit| moves.push(exit as Move));
        Ok(())
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        state[1] = state[0];
        state[0] = self.0[usize::from(state[0])].1[mv as usize];
        Ok(())
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(self.0[usize::from(state[0])].0)
    }

    fn view(&mut self, _: &State, _: &mut View) -> Result<()> {
        Ok(())
    }
}

impl Maze {
    fn random(rng: &mut Rng, repeats: bool) -> Self {
        let rooms = 2 + rng.below(if repeats { 7 } else { 40 });
        let ends = [Seats::only(0), Seats::only(1), Seats::NOBODY, Seats::all(2)];
        let room = |room: usize| {
            let lowest = if repeats { 0 } else { room + 1 };
            let reach = if repeats { rooms + 3 } else { (rooms + 4 - lowest).min(8) };
            let exits = (0..=rng.below(3)).map(|_| (lowest + rng.below(reach)) as u8).collect();
            (Standing::Turn(rng.below(2)), exits)
        };
        Self((0..rooms).map(room).chain(ends.map(|end| (Standing::Over(end), vec![]))).collect())
    }

    fn game(&self, repeats: bool, move_limit: usize) -> Game {
        let maze = self.clone();
        let plugin = Plugin::rules(Manifest::new("maze", ""), move |_| {
            let info = Info { repeats, key_size: 1, ..Info::new(Shape::new(&[3])?, 2, 2, "") };
            Ok(Blueprint::new(info, maze.clone()))
        });
        plugin.create_game(2, &Options::default(), Some(move_limit), &|_, _| Ok(0)).unwrap()
    }
}

#[test]
fn values_follow_the_history_and_the_move_limit() {
    let (mut rng, mut seen) = (Rng(7), [0; 3]);
    for round in 0..rounds(1500) {
        let repeats = round % 3 != 0;
        let maze = Maze::random(&mut rng, repeats);
        let move_limit = 1 + rng.below(12);
        let game = maze.game(repeats, move_limit);
        // With no memory for a graph, games that repeat are searched depth first.
        let search = Search { memory: [1 << 20, 600][rng.below(2)], ..unlimited() };
        let (mut oracle, mut solver) = (Oracle::default(), solver(&game));
        let mut position = Position::start(&game).unwrap();
        loop {
            seen[oracle.check(&mut solver, &mut position, &search, &(&maze, move_limit))
                as usize] += 1;
            if round % 4 == 0 {
                let mut timed = noughts_solver::Solver::new(&game).unwrap();
                crate::lengths::check(&mut timed, &mut position, &search, &(&maze, move_limit));
            }
            if !play_on(&mut position, &mut rng) {
                break;
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
}

#[test]
fn endless_play_is_a_draw_however_far_off_the_move_limit_is() {
    let lost_for = |seat: usize| (Standing::Over(Seats::only(1 - seat)), vec![]);
    let rooms = vec![
        (Standing::Turn(0), vec![2, 1]),
        (Standing::Turn(1), vec![3, 0]),
        lost_for(0),
        lost_for(1),
    ];
    let position = Position::start(&Maze(rooms).game(true, 1_000_000_000)).unwrap();
    let verdict = analyse(&position, &[], &unlimited()).position;
    assert_eq!((verdict.proof, verdict.mv), (Some(Proof::Draw), Some(1)));
}

#[test]
fn a_win_through_a_position_seen_twice_is_gone() {
    let won = (Standing::Over(Seats::only(0)), vec![]);
    let maze = Maze(vec![(Standing::Turn(0), vec![1, 2]), (Standing::Turn(0), vec![0]), won]);
    let mut position = Position::start(&maze.game(true, 1000)).unwrap();
    for value in [Proof::Win, Proof::Win, Proof::Draw] {
        position.play(0).unwrap();
        assert_eq!(analyse(&position, &[], &unlimited()).position.proof, Some(value));
    }
}
