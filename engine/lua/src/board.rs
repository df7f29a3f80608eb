//! The geometry that a bot's `game` and the rules' `state` share. Lua counts everything from 1.

use noughts_sdk::{Cell, Direction, Lines, MAX_AXES, Seat, Shape};

use crate::declaration;
use crate::vm::{Answer, Call, Host, List, Native, Ordinal, Value};

pub struct Board<'a> {
    pub shape: &'a Shape,
    pub seats: usize,
    pub wrap: bool,
}

pub trait HasBoard: Host {
    /// It also checks that the method was called with a colon.
    fn board<'a>(call: &Call<'a, Self>) -> Result<Board<'a>, String>;

    fn lines<'a>(call: &Call<'a, Self>) -> Result<Option<&'a Lines>, String>;
}

pub fn methods<H: HasBoard>() -> &'static [Native<H>] {
    const {
        &[
            Native("cell", cell),
            Native("cell_count", |call| call.give(H::board(call)?.shape.cells())),
            Native("coords", coords),
            Native("directions", directions),
            Native("lines", lines),
            Native("lines_through", lines_through),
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
    pub fn cell(&self, value: Value) -> Result<Cell, String> {
        match value {
            Value::Move(_) => {
                Err("a move is not a cell; the cell that it goes to is `move.to`".into())
            }
            Value::Table(_) => Err("a table is not a cell; a move's cell is `move.to`".into()),
            _ => value.ordinal("a cell", self.shape.cells()),
        }
    }

    #[inline]
    pub fn seat(&self, value: Value) -> Result<Seat, String> {
        value.ordinal("a seat", self.seats)
    }

    /// The cell that a method's arguments give: by its number, or by its coordinates.
    #[inline]
    pub fn cell_argument<H: Host>(&self, call: &Call<H>) -> Result<Cell, String> {
        if call.count() <= 2 {
            return self.cell(call.arg(2));
        }
        self.at_coordinates(call)?.ok_or_else(|| {
            let given: Vec<_> =
                (2..=call.count()).map(|place| call.arg(place).to_string()).collect();
            let size: Vec<_> = self.shape.sizes().iter().map(usize::to_string).collect();
            format!(
                "{} is outside the {} board; coordinates count from 1",
                given.join(","),
                size.join("x")
            )
        })
    }

    fn at_coordinates<H: Host>(&self, call: &Call<H>) -> Result<Option<Cell>, String> {
        let (axes, given) = (self.shape.sizes().len(), call.count() - 1);
        if given != axes {
            return Err(format!("a cell of this board has {axes} coordinates, not {given}"));
        }
        let mut coords = [0; MAX_AXES];
        for (axis, coord) in coords[..axes].iter_mut().enumerate() {
            let value = call.arg(axis + 2);
            let number = value
                .integer()
                .ok_or_else(|| format!("a coordinate is a whole number, not {value}"))?;
            *coord = usize::try_from(number.saturating_sub(1)).unwrap_or(usize::MAX);
        }
        Ok(self.shape.cell(&coords))
    }
}

pub fn opposite(direction: Direction) -> Direction {
    direction.map(|step| -step)
}

fn cell<H: HasBoard>(call: &Call<H>) -> Answer {
    call.give(H::board(call)?.at_coordinates(call)?.map(Ordinal))
}

fn coords<H: HasBoard>(call: &Call<H>) -> Answer {
    let board = H::board(call)?;
    let coords = board.shape.coords(board.cell(call.arg(2))?);
    coords[..board.shape.sizes().len()].iter().try_for_each(|&coord| call.give(Ordinal(coord)))
}

fn directions<H: HasBoard>(call: &Call<H>) -> Answer {
    let shape = H::board(call)?.shape;
    let both_ways = shape.directions().into_iter().flat_map(|one| [one, opposite(one)]);
    let steps =
        |direction: Direction| direction.into_iter().take(shape.sizes().len()).map(i64::from);
    call.give(List(both_ways.map(|direction| List(steps(direction)))))
}

fn step<H: HasBoard>(call: &Call<H>) -> Answer {
    let board = H::board(call)?;
    let (mut coords, sizes) = (board.shape.coords(board.cell(call.arg(2))?), board.shape.sizes());
    let whole = |value: Value| {
        let number = value.integer().and_then(|number| i32::try_from(number).ok());
        number.map(i64::from).ok_or_else(|| format!("a step is a whole number, not {value}"))
    };
    let times = if call.arg(4).is_nil() { 1 } else { whole(call.arg(4))? };
    let (direction, mut axis) = (declaration::table("a direction", call.arg(3), "{ 1, 0 }")?, 0);
    if direction.length() != sizes.len() {
        return Err(format!(
            "a direction on this board has {} steps, one for each axis",
            sizes.len()
        ));
    }
    direction.each_item(|step| {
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
    let lines = H::lines(call)?.into_iter();
    call.give(List(
        lines.flat_map(|lines| {
            lines.through(cell).iter().map(|&line| cells(lines.get(line as usize)))
        }),
    ))
}
