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
    pub move_limit: Option<usize>,
}

impl Variant {
    pub fn new(size: &[usize], line: usize) -> Self {
        Self { size: size.to_vec(), line, seats: 2, ..Self::default() }
    }

    pub fn connect_four(columns: usize, rows: usize) -> Self {
        Self { gravity: true, ..Self::new(&[columns, rows], 4) }
    }

    pub fn shape(&self) -> Shape {
        Shape::new(&self.size).unwrap()
    }

    pub fn create(&self) -> Result<Game> {
        let options = Options::default()
            .with("size", Value::Integers(self.size.iter().map(|&size| size as i64).collect()))
            .with("line", Value::Integer(self.line as i64))
            .with("gravity", Value::Bool(self.gravity))
            .with("wrap", Value::Bool(self.wrap))
            .with("exact", Value::Bool(self.exact))
            .with("misere", Value::Bool(self.misere))
            .with("blocked", Value::Cells(self.blocked.iter().map(Cell::to_string).collect()));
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
