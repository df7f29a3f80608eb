//! Games, budgets and the search that the solver is checked against.

use std::collections::HashMap;

use noughts_sdk::{
    Analysis, Game, Move, Options, Position, Proof, Result, Rng, Search, Supervisor, Thinker, Value,
};

#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub size: Vec<i64>,
    pub line: i64,
    pub flags: Vec<&'static str>,
    pub blocked: Vec<usize>,
    /// Those that are no flags.
    pub options: Vec<(&'static str, Value)>,
    pub move_limit: Option<usize>,
}

impl Grid {
    pub fn new(size: &[i64], line: i64, flags: &[&'static str]) -> Self {
        Self { size: size.to_vec(), line, flags: flags.to_vec(), ..Self::default() }
    }

    pub fn game(&self) -> Result<Game> {
        let options = Options::default()
            .with("size", Value::Integers(self.size.clone()))
            .with("line", Value::Integer(self.line))
            .with("blocked", Value::Cells(self.blocked.iter().map(usize::to_string).collect()));
        let options =
            self.flags.iter().fold(options, |all, flag| all.with(flag, Value::Bool(true)));
        let options =
            self.options.iter().fold(options, |all, (name, it)| all.with(name, it.clone()));
        let cell = |_: &_, text: &str| Ok(text.parse().unwrap());
        noughts_grid::plugin().create_game(2, &options, self.move_limit, &cell)
    }

    pub fn start(&self) -> Position {
        Position::start(&self.game().unwrap()).unwrap()
    }
}

struct Endless;

impl Supervisor for Endless {
    fn time_left(&self) -> f64 {
        f64::INFINITY
    }
}

pub fn unlimited() -> Search<'static> {
    Search { seed: 1, nodes: None, threads: 1, memory: 64 << 20, supervisor: &Endless }
}

pub fn solver(game: &Game) -> Thinker {
    noughts_solver::plugin().create_thinker(game, &Options::default()).unwrap()
}

pub fn analyse(position: &Position, moves: &[Move], search: &Search) -> Analysis {
    solver(position.game()).analyse(position, moves, search).unwrap().unwrap()
}

/// Plays a random move that does not end the game, if there is one.
pub fn play_on(position: &mut Position, rng: &mut Rng) -> bool {
    let mut moves = position.moves().unwrap();
    while !moves.is_empty() {
        position.play(moves.swap_remove(rng.below(moves.len()))).unwrap();
        if position.turn().is_some() {
            return true;
        }
        position.undo();
    }
    false
}

/// Plays a random move after which the game goes on, and cannot be won at once.
pub fn play_soundly(position: &mut Position, rng: &mut Rng) -> bool {
    let mut moves = position.moves().unwrap();
    while !moves.is_empty() {
        position.play(moves.swap_remove(rng.below(moves.len()))).unwrap();
        let replies = position.moves().unwrap();
        if !replies.is_empty() && !replies.into_iter().any(|reply| wins_at_once(position, reply)) {
            return true;
        }
        position.undo();
    }
    false
}

pub fn wins_at_once(position: &mut Position, mv: Move) -> bool {
    let mover = position.turn().unwrap();
    position.play(mv).unwrap();
    let won = position.outcome().is_some_and(|outcome| outcome.winners.contains(mover));
    position.undo();
    won
}

/// `NOUGHTS_SOLVER_ROUNDS=20` makes the random tests twenty times as long.
pub fn rounds(usual: u64) -> u64 {
    usual * std::env::var("NOUGHTS_SOLVER_ROUNDS").map_or(1, |times| times.parse().unwrap())
}

/// Minimax. It remembers values only where they cannot depend on the path.
#[derive(Default)]
pub struct Oracle(HashMap<(Vec<u8>, usize), i32>);

impl Oracle {
    /// For seat 0.
    fn score(&mut self, position: &mut Position) -> i32 {
        if let Some(outcome) = position.outcome() {
            return i32::from(outcome.winners.contains(0)) - i32::from(outcome.winners.contains(1));
        }
        let key = (position.key().to_vec(), position.moves_left());
        if let Some(&score) = self.0.get(&key) {
            return score;
        }
        let sign = if position.turn() == Some(0) { 1 } else { -1 };
        let mut best = -1;
        for mv in position.moves().unwrap() {
            position.play(mv).unwrap();
            best = best.max(sign * self.score(position));
            position.undo();
            if best == 1 {
                break;
            }
        }
        if !position.game().repeats() {
            self.0.insert(key, sign * best);
        }
        sign * best
    }

    pub fn judge(&mut self, position: &mut Position, mv: Move) -> Proof {
        let sign = if position.turn() == Some(0) { 1 } else { -1 };
        position.play(mv).unwrap();
        let score = sign * self.score(position);
        position.undo();
        [Proof::Loss, Proof::Draw, Proof::Win][(score + 1) as usize]
    }

    /// Holds the solver to the value of the position, of its best move, and of every move.
    pub fn check(
        &mut self,
        solver: &mut Thinker,
        position: &mut Position,
        search: &Search,
        game: &dyn std::fmt::Debug,
    ) -> Proof {
        let moves = position.moves().unwrap();
        let values: Vec<_> = moves.iter().map(|&mv| Some(self.judge(position, mv))).collect();
        let value = values.iter().copied().max().flatten();
        let case = format!("{game:?} after {:?}", position.history());
        let alone = solver.analyse(position, &[], search).unwrap().unwrap().position;
        assert_eq!(alone.proof, value, "{case}");
        let best = moves.iter().position(|&mv| Some(mv) == alone.mv);
        assert_eq!(best.and_then(|index| values[index]), value, "{:?} in {case}", alone.mv);
        let each = solver.analyse(position, &moves, search).unwrap().unwrap().moves;
        assert_eq!(each.iter().map(|verdict| verdict.proof).collect::<Vec<_>>(), values, "{case}");
        value.unwrap()
    }
}
