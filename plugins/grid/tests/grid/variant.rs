//! A game of `grid`, as a test describes it.

use noughts_sdk::{Cell, Game, Options, Position, Result, Shape, Value};

#[derive(Clone, Debug, Default)]
pub struct Variant {
    pub size: Vec<usize>,
    pub line: usize,
    pub seats: usize,
    pub gravity: bool,
    pub wrap: bool,
    pub exact: bool,
    pub misere: bool,
    pub blocked: Vec<Cell>,
    /// Empty for the default.
    pub per_turn: Vec<usize>,
    pub keep: Option<usize>,
    pub swap: bool,
    pub caro: bool,
    pub renju: bool,
    pub maker_breaker: bool,
    pub count_lines: bool,
    pub move_limit: Option<usize>,
}

impl Variant {
    pub fn new(size: &[usize], line: usize) -> Self {
        Self { size: size.to_vec(), line, seats: 2, ..Self::default() }
    }

    pub fn connect_four(columns: usize, rows: usize) -> Self {
        Self { gravity: true, ..Self::new(&[columns, rows], 4) }
    }

    pub fn renju(size: &[usize]) -> Self {
        Self { renju: true, ..Self::new(size, 5) }
    }

    pub fn shape(&self) -> Shape {
        Shape::new(&self.size).unwrap()
    }

    pub fn create(&self) -> Result<Game> {
        let list = |list: &[usize]| Value::Integers(list.iter().map(|&it| it as i64).collect());
        let mut options = Options::default()
            .with("size", list(&self.size))
            .with("line", Value::Integer(self.line as i64))
            .with("blocked", Value::Cells(self.blocked.iter().map(Cell::to_string).collect()));
        for (name, flag) in [
            ("gravity", self.gravity),
            ("wrap", self.wrap),
            ("exact", self.exact),
            ("misere", self.misere),
            ("swap", self.swap),
            ("caro", self.caro),
            ("renju", self.renju),
            ("maker_breaker", self.maker_breaker),
            ("count_lines", self.count_lines),
        ] {
            options = options.with(name, Value::Bool(flag));
        }
        if !self.per_turn.is_empty() {
            options = options.with("per_turn", list(&self.per_turn));
        }
        if let Some(keep) = self.keep {
            options = options.with("keep", Value::Integer(keep as i64));
        }
        let find_cell = |_: &Shape, text: &str| Ok(text.parse().unwrap());
        noughts_grid::plugin().create_game(self.seats, &options, self.move_limit, &find_cell)
    }

    pub fn start(&self) -> Position {
        Position::start(&self.create().unwrap()).unwrap()
    }

    /// The position after some moves, each of them coordinates counted from 1.
    pub fn after(&self, moves: &str) -> Position {
        let mut position = self.start();
        for text in moves.split(' ') {
            let coords: Vec<_> = text.split(',').map(|n| n.parse::<usize>().unwrap() - 1).collect();
            let mv = self.shape().cell(&coords).unwrap() as u32;
            assert!(position.moves().unwrap().contains(&mv), "{text} is illegal");
            position.play(mv).unwrap();
        }
        position
    }
}
