//! The methods that a bot's `game` and the rules' `state` share. Lua counts everything from 1.

use noughts_sdk::{Cell, CellView, Direction, Lines, MAX_AXES, Seat, Shape};

use crate::vm::{Answer, Call, Host, List, Native, Ordinal, Read, Slot};

pub struct Board<'a> {
    pub shape: &'a Shape,
    pub seats: usize,
    pub wrap: bool,
    pub marks: &'a [String],
    pub seats_own_marks: bool,
}

pub trait HasBoard: Host {
    /// It also checks that the method was called with a colon.
    fn board<'a>(call: &Call<'a, Self>) -> Answer<Board<'a>>;

    fn lines<'a>(call: &Call<'a, Self>) -> Answer<Option<&'a Lines>>;

    fn content(call: &Call<Self>, cell: Cell) -> Answer<CellView>;

    #[inline]
    fn is_free(call: &Call<Self>, cell: Cell) -> Answer<bool> {
        Self::content(call, cell).map(|cell| cell.mark.is_none() && !cell.blocked && !cell.closed)
    }
}

pub fn methods<H: HasBoard>() -> &'static [Native<H>] {
    const {
        &[
            Native("cell", |call| call.give(H::board(call)?.at_coordinates(call)?.map(Ordinal))),
            Native("cell_count", |call| call.give(H::board(call)?.shape.cells())),
            Native("coords", coords),
            Native("directions", directions),
            Native("free", free),
            Native("lines", lines),
            Native("lines_through", lines_through),
            Native("mark", mark),
            Native("owner", owner),
            Native("seats", |call| call.give(H::board(call)?.seats)),
            Native("size", |call| call.give(List(H::board(call)?.shape.sizes().iter().copied()))),
            Native("step", step),
        ]
    }
}

#[cold]
pub fn missing_colon(receiver: &str, method: &str) -> String {
    format!("call `{method}` with a colon: `{receiver}:{method}()`, not `{receiver}.{method}()`")
}

pub fn cells(cells: &[u32]) -> List<impl Iterator<Item = Ordinal>> {
    List(cells.iter().map(|&cell| Ordinal(cell as Cell)))
}

impl Board<'_> {
    #[inline]
    pub fn cell(&self, value: Slot) -> Answer<Cell> {
        value.ordinal("a cell", self.shape.cells()).map_err(|why| match value.as_move() {
            Some(_) => "a move is not a cell; the cell that it goes to is `move.to`".into(),
            None if value.is_table() => "a table is not a cell; a move's cell is `move.to`".into(),
            None => why,
        })
    }

    #[inline]
    pub fn seat(&self, value: Slot) -> Answer<Seat> {
        value.ordinal("a seat", self.seats)
    }

    /// The cell that a method's arguments give: by its number, or by its coordinates.
    #[inline(always)]
    pub fn cell_argument<H: Host>(&self, call: &Call<H>) -> Answer<Cell> {
        if call.count() <= 2 {
            return self.cell(call.arg(2));
        }
        self.at_coordinates(call)?.ok_or_else(|| {
            let given: Vec<_> = (2..=call.count()).map(|place| call.arg(place).shown()).collect();
            let size: Vec<_> = self.shape.sizes().iter().map(usize::to_string).collect();
            let (given, size) = (given.join(","), size.join("x"));
            format!("{given} is outside the {size} board; coordinates count from 1")
        })
    }

    fn at_coordinates<H: Host>(&self, call: &Call<H>) -> Answer<Option<Cell>> {
        let (axes, given) = (self.shape.sizes().len(), call.count() - 1);
        if given != axes {
            return Err(format!("a cell of this board has {axes} coordinates, not {given}"));
        }
        let mut coords = [0; MAX_AXES];
        for (axis, coord) in coords[..axes].iter_mut().enumerate() {
            let number: i64 = call.arg(axis + 2).whole("a coordinate is a whole number")?;
            *coord = usize::try_from(number.saturating_sub(1)).unwrap_or(usize::MAX);
        }
        Ok(self.shape.cell(&coords))
    }
}

fn mark<H: HasBoard>(call: &Call<H>) -> Answer {
    let board = H::board(call)?;
    let mark = H::content(call, board.cell_argument(call)?)?.mark;
    call.give(mark.map(|mark| board.marks[mark].as_str()))
}

fn owner<H: HasBoard>(call: &Call<H>) -> Answer {
    let board = H::board(call)?;
    let mark = H::content(call, board.cell_argument(call)?)?.mark;
    call.give(mark.filter(|&mark| board.seats_own_marks && mark < board.seats).map(Ordinal))
}

fn free<H: HasBoard>(call: &Call<H>) -> Answer {
    call.give(H::is_free(call, H::board(call)?.cell_argument(call)?)?)
}

fn coords<H: HasBoard>(call: &Call<H>) -> Answer {
    let board = H::board(call)?;
    let coords = board.shape.coords(board.cell(call.arg(2))?);
    coords[..board.shape.sizes().len()].iter().try_for_each(|&coord| call.give(Ordinal(coord)))
}

fn directions<H: HasBoard>(call: &Call<H>) -> Answer {
    let shape = H::board(call)?.shape;
    let both_ways = shape.directions().into_iter().flat_map(|one| [one, one.map(|step| -step)]);
    let steps = |one: Direction| List(one.into_iter().take(shape.sizes().len()).map(i64::from));
    call.give(List(both_ways.map(steps)))
}

fn step<H: HasBoard>(call: &Call<H>) -> Answer {
    let (board, direction, times) = (H::board(call)?, call.arg(3), call.arg(4));
    let (mut coords, sizes) = (board.shape.coords(board.cell(call.arg(2))?), board.shape.sizes());
    let whole = |value: Slot| value.whole::<i32>("a step is a whole number").map(i64::from);
    let (times, axes, mut axis) = (if times.is_nil() { 1 } else { whole(times)? }, sizes.len(), 0);
    if direction.length("a direction", "{ 1, 0 }")? != axes {
        return Err(format!("a direction on this board has {axes} steps, one for each axis"));
    }
    direction.each_item(axes, |step| {
        let moved = coords[axis] as i64 + whole(step)? * times;
        let moved = if board.wrap { moved.rem_euclid(sizes[axis] as i64) } else { moved };
        coords[axis] = usize::try_from(moved).unwrap_or(usize::MAX);
        axis += 1;
        Ok(())
    })?;
    call.give(board.shape.cell(&coords).map(Ordinal))
}

fn lines<H: HasBoard>(call: &Call<H>) -> Answer {
    H::board(call)?;
    call.give(List(H::lines(call)?.into_iter().flat_map(Lines::iter).map(cells)))
}

fn lines_through<H: HasBoard>(call: &Call<H>) -> Answer {
    let cell = H::board(call)?.cell_argument(call)?;
    let Some(lines) = H::lines(call)? else { return call.give(cells(&[])) };
    call.give(List(lines.through(cell).iter().map(|&line| cells(lines.get(line as usize)))))
}
