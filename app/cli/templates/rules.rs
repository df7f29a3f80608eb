use noughts_sdk::{
    Blueprint, Cell, Fault, Info, Lines, Manifest, Move, MoveSink, OptionSpec, Plugin, Result,
    Rules, Seats, Setup, Shape, Standing, State, Value, View,
};

const SUMMARY: &str = "Take turns marking a free cell. Three in a row win.";

/// What never changes. All that does is in the state, which the host copies for undo and search.
/// Here that is a byte for each cell: 0 if it is free, or else its seat plus 1.
#[derive(Clone)]
struct ThreeInARow {
    cells: usize,
    lines: Lines,
}

impl ThreeInARow {
    fn marks(&self, state: &State) -> usize {
        state[..self.cells].iter().filter(|&&owner| owner != 0).count()
    }

    fn whole_lines(&self, state: &State) -> impl Iterator<Item = &[u32]> {
        self.lines.iter().filter(move |line| {
            let owner = state[line[0] as Cell];
            owner != 0 && line.iter().all(|&cell| state[cell as Cell] == owner)
        })
    }
}

impl Rules for ThreeInARow {
    /// A move's number is its cell. For other kinds of move, implement `describe` too.
    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()> {
        moves.extend((0..self.cells).filter(|&cell| state[cell] == 0).map(|cell| cell as Move));
        Ok(())
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        state[mv as Cell] = (self.marks(state) % 2 + 1) as u8;
        Ok(())
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(match self.whole_lines(state).next() {
            Some(line) => Standing::Over(Seats::only(usize::from(state[line[0] as Cell]) - 1)),
            None if self.marks(state) == self.cells => Standing::Over(Seats::NOBODY),
            None => Standing::Turn(self.marks(state) % 2),
        })
    }

    fn view(&mut self, state: &State, view: &mut View) -> Result<()> {
        for (cell, &owner) in view.cells.iter_mut().zip(state.iter()) {
            cell.mark = usize::from(owner).checked_sub(1);
        }
        for &cell in self.whole_lines(state).flatten() {
            view.cells[cell as Cell].winning = true;
        }
        Ok(())
    }
}

fn create(setup: &Setup) -> Result<Blueprint<ThreeInARow>> {
    let side = setup.options.integer("side").unwrap_or_default() as usize;
    let shape = Shape::new(&[side, side])?;
    let lines =
        Lines::straight(&shape, 3, false).ok_or_else(|| Fault::refused("too many lines"))?;
    let rules = ThreeInARow { cells: shape.cells(), lines: lines.clone() };
    let info = Info::new(shape, setup.seats, shape.cells(), SUMMARY);
    Ok(Blueprint::new(info, rules).with_lines(move || Some(lines.clone())))
}

fn plugin() -> Plugin {
    let help = "The length of the board's side.";
    let side = OptionSpec::with_default("side", Value::Integer(3), help).range(3, 8);
    Plugin::rules(Manifest::new("sample", "Three in a row on a square board.").option(side), create)
}

noughts_sdk::export!(plugin);
