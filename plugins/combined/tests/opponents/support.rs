//! Games and bots to test with.

use std::sync::Mutex;

use noughts_sdk::{
    Game, Move, Options, Plugin, Position, Report, Rng, Search, Seats, Supervisor, Thinker, Value,
};

pub fn grid(size: &[i64], line: i64, seats: usize, flags: &[&str]) -> Game {
    let options = Options::default()
        .with("size", Value::Integers(size.to_vec()))
        .with("line", Value::Integer(line));
    let options = flags.iter().fold(options, |options, flag| options.with(flag, Value::Bool(true)));
    create(&noughts_grid::plugin(), seats, &options, None)
}

pub fn create(rules: &Plugin, seats: usize, options: &Options, limit: Option<usize>) -> Game {
    rules.create_game(seats, options, limit, &|_, _| Err("no cells".into())).unwrap()
}

pub fn after(game: &Game, moves: &[Move]) -> Position {
    let mut position = Position::start(game).unwrap();
    for &mv in moves {
        assert!(position.moves().unwrap().contains(&mv), "{mv} is illegal in {moves:?}");
        position.play(mv).unwrap();
    }
    position
}

/// A clock that loses a millisecond at each reading, so that no test depends on the machine.
pub struct Clock {
    left: Mutex<f64>,
    report: Mutex<Report>,
}

impl Supervisor for Clock {
    fn time_left(&self) -> f64 {
        let mut left = self.left.lock().unwrap();
        *left -= 0.001;
        *left
    }

    fn report(&self, report: Report) {
        *self.report.lock().unwrap() = report;
    }
}

pub struct Bot {
    pub name: String,
    pub nodes: Option<u64>,
    pub seconds: f64,
    pub threads: usize,
    pub memory: usize,
    /// The last of the last search.
    pub report: Report,
    thinker: Thinker,
}

impl Bot {
    pub fn new(plugin: &Plugin, options: &Options, game: &Game, nodes: u64) -> Self {
        Self {
            name: format!("{} {options:?}", plugin.manifest().name),
            nodes: Some(nodes),
            seconds: f64::INFINITY,
            threads: 1,
            memory: 64 << 20,
            report: Report::default(),
            thinker: plugin.create_thinker(game, options).unwrap(),
        }
    }

    pub fn minimax(game: &Game, nodes: u64) -> Self {
        Self::new(&noughts_minimax::plugin(), &Options::default(), game, nodes)
    }

    pub fn mcts(game: &Game, nodes: u64) -> Self {
        Self::new(&noughts_mcts::plugin(), &Options::default(), game, nodes)
    }

    pub fn mcts_with(flag: &str, game: &Game, nodes: u64) -> Self {
        Self::new(
            &noughts_mcts::plugin(),
            &Options::default().with(flag, Value::Bool(true)),
            game,
            nodes,
        )
    }

    pub fn combined(game: &Game, nodes: u64) -> Self {
        Self::new(&noughts_combined::plugin(), &Options::default(), game, nodes)
    }

    pub fn random(game: &Game) -> Self {
        Self::new(&noughts_random::plugin(), &Options::default(), game, 1)
    }

    /// Every strategy that searches.
    pub fn searchers(game: &Game, nodes: u64) -> Vec<Self> {
        vec![
            Self::minimax(game, nodes),
            Self::mcts(game, nodes),
            Self::mcts_with("guided", game, nodes),
            Self::mcts_with("threats", game, nodes),
            Self::combined(game, nodes),
        ]
    }

    /// Fails the test unless the move is legal and the nodes are within the budget.
    pub fn choose(&mut self, position: &Position, seed: u64) -> Move {
        let clock = Clock { left: Mutex::new(self.seconds), report: Mutex::default() };
        let Self { nodes, threads, memory, .. } = *self;
        let search = Search { seed, nodes, threads, memory, supervisor: &clock };
        let mv = self.thinker.choose(position, &search).unwrap();
        self.report = clock.report.into_inner().unwrap();
        assert!(position.moves().unwrap().contains(&mv), "{} played the illegal {mv}", self.name);
        assert!(self.report.nodes <= nodes.unwrap_or(u64::MAX), "{} overspent", self.name);
        mv
    }
}

/// Plays a game to its end, with one bot a seat.
pub fn play(game: &Game, bots: &mut [&mut Bot], seed: u64) -> (Seats, Vec<Move>) {
    let (mut position, mut seeds) = (after(game, &[]), Rng(seed));
    while let Some(seat) = position.turn() {
        let mv = bots[seat].choose(&position, seeds.next_u64());
        position.play(mv).unwrap();
    }
    (position.outcome().unwrap().winners, position.history().to_vec())
}

/// What a move is worth to its maker, by a search with no table and no pruning: 0 for a draw,
/// and for a win or a loss 1000 less the length of the game, with the result's sign.
pub fn worth(position: &mut Position, mv: Move) -> i32 {
    let mover = position.turn().unwrap();
    position.play(mv).unwrap();
    let worth = match position.turn() {
        Some(next) => best_worth(position) * if next == mover { 1 } else { -1 },
        None => {
            position.outcome().unwrap().winners.score(mover)
                * (1000 - position.history().len() as i32)
        }
    };
    position.undo();
    worth
}

pub fn best_worth(position: &mut Position) -> i32 {
    position.moves().unwrap().into_iter().map(|mv| worth(position, mv)).max().unwrap()
}
