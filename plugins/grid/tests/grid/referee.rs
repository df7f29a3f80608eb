//! The rules once more, slowly and by coordinates, with nothing cached.

use std::collections::BTreeSet;

use noughts_sdk::{Cell, Seat, Seats, Shape};

use crate::renju;
use crate::variant::Variant;

#[derive(Clone)]
pub struct Referee<'a> {
    pub variant: &'a Variant,
    shape: Shape,
    pub owners: Vec<Option<Seat>>,
    /// The cells that have marks, from the oldest.
    placed: Vec<Cell>,
    pub turn: Seat,
    turns_made: usize,
    marks_this_turn: usize,
    has_swapped: bool,
    moves_made: usize,
    /// The cells of the runs that ended the game.
    pub winning: BTreeSet<Cell>,
    made_forbidden_move: bool,
    /// Each position so far. Only marks that vanish can bring one back.
    positions: Vec<String>,
}

impl<'a> Referee<'a> {
    pub fn new(variant: &'a Variant) -> Self {
        let shape = variant.shape();
        let (placed, turn, turns_made, marks_this_turn, has_swapped) = Default::default();
        let (moves_made, winning, made_forbidden_move, positions) = Default::default();
        let owners = vec![None; shape.cells()];
        Self {
            variant,
            shape,
            owners,
            placed,
            turn,
            turns_made,
            marks_this_turn,
            has_swapped,
            moves_made,
            winning,
            made_forbidden_move,
            positions,
        }
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.owners[cell].is_none() && !self.variant.blocked.contains(&cell)
    }

    pub fn directions(&self) -> Vec<Vec<isize>> {
        let extend = |directions: Vec<Vec<isize>>, _| {
            directions
                .iter()
                .flat_map(|start| [-1, 0, 1].map(|step| [start, &[step][..]].concat()))
                .collect()
        };
        let mut directions = self.variant.size.iter().fold(vec![vec![]], extend);
        directions.retain(|direction| direction.iter().any(|&step| step != 0));
        directions
    }

    pub fn shifted(
        &self,
        cell: Cell,
        direction: &[isize],
        steps: isize,
        wrap: bool,
    ) -> Option<Cell> {
        let mut coords = self.shape.coords(cell);
        for (axis, &size) in self.variant.size.iter().enumerate() {
            let place = coords[axis] as isize + direction[axis] * steps;
            coords[axis] =
                usize::try_from(if wrap { place.rem_euclid(size as isize) } else { place }).ok()?;
        }
        self.shape.cell(&coords)
    }

    pub fn lines(&self) -> BTreeSet<BTreeSet<Cell>> {
        let mut lines = BTreeSet::new();
        for direction in self.directions() {
            for first in 0..self.shape.cells() {
                let line: BTreeSet<_> = (0..self.variant.line as isize)
                    .map_while(|steps| self.shifted(first, &direction, steps, self.variant.wrap))
                    .filter(|cell| !self.variant.blocked.contains(cell))
                    .collect();
                if line.len() == self.variant.line {
                    lines.insert(line);
                }
            }
        }
        lines
    }

    pub fn moves(&self) -> Vec<Cell> {
        let axes = self.variant.size.len();
        let down: Vec<_> = (0..axes).map(|axis| isize::from(axis + 1 == axes)).collect();
        let would_fall = |cell| {
            let mut below = (1..).map_while(|steps| self.shifted(cell, &down, steps, false));
            self.variant.gravity && axes > 1 && below.any(|lower| self.is_free(lower))
        };
        let cells = (0..self.shape.cells()).filter(|&cell| self.is_free(cell) && !would_fall(cell));
        cells.chain(self.may_swap().then_some(self.shape.cells())).collect()
    }

    fn may_swap(&self) -> bool {
        self.variant.swap && !self.has_swapped && (self.turns_made, self.marks_this_turn) == (1, 0)
    }

    fn size_of_turn(&self, turn: usize) -> usize {
        *self.variant.per_turn.get(turn).or(self.variant.per_turn.last()).unwrap_or(&1)
    }

    pub fn marks_left(&self) -> usize {
        self.size_of_turn(self.turns_made) - self.marks_this_turn
    }

    /// From the oldest.
    pub fn marks_of(&self, seat: Seat) -> Vec<Cell> {
        self.placed.iter().copied().filter(|&cell| self.owners[cell] == Some(seat)).collect()
    }

    /// The cells alike that touch `cell` along a direction, and those that come after them.
    pub fn run(&self, cell: Cell, direction: &[isize]) -> (BTreeSet<Cell>, Vec<Cell>) {
        let (mut run, mut ends) = (BTreeSet::from([cell]), Vec::new());
        for sign in [1, -1] {
            let onward = (1..)
                .map_while(|steps| self.shifted(cell, direction, sign * steps, self.variant.wrap));
            for next in onward.take_while(|&next| next != cell) {
                if self.owners[next] != self.owners[cell] {
                    ends.push(next);
                    break;
                }
                run.insert(next);
            }
        }
        (run, ends)
    }

    /// The runs through a mark that are lines, or hold some.
    fn runs_that_count(&self, cell: Cell) -> Vec<BTreeSet<Cell>> {
        let Variant { line, exact, caro, renju, .. } = *self.variant;
        let is_exact = exact || renju && self.owners[cell] == Some(0);
        let runs = self.directions().into_iter().map(|direction| self.run(cell, &direction));
        runs.filter(|(run, ends)| {
            let is_shut = ends.iter().filter(|&&end| self.owners[end].is_some()).count() == 2;
            run.len() == line && !(caro && is_shut) || run.len() > line && !is_exact
        })
        .map(|(run, _)| run)
        .collect()
    }

    /// By seat.
    pub fn line_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.variant.seats];
        for line in self.lines() {
            let first = *line.first().unwrap();
            let is_straight_part = |direction: &Vec<isize>| {
                let (run, _) = self.run(first, direction);
                run.is_superset(&line) && self.runs_that_count(first).contains(&run)
            };
            if let Some(seat) = self.owners[first]
                && self.directions().iter().any(is_straight_part)
            {
                counts[seat] += 1;
            }
        }
        counts
    }

    pub fn play(&mut self, mv: Cell) {
        let (variant, seat) = (self.variant, self.turn);
        self.moves_made += 1;
        if mv == self.shape.cells() {
            self.owners.iter_mut().flatten().for_each(|owner| *owner = 1);
            (self.has_swapped, self.turn) = (true, 0);
        } else {
            self.made_forbidden_move = variant.renju && seat == 0 && renju::is_forbidden(self, mv);
            self.owners[mv] = Some(seat);
            self.placed.push(mv);
            if let Some(oldest) =
                self.marks_of(seat).iter().rev().nth(variant.keep.unwrap_or(usize::MAX))
            {
                self.owners[*oldest] = None;
                self.placed.retain(|cell| cell != oldest);
            }
            if !(variant.count_lines || variant.maker_breaker && seat == 1) {
                let judged = if variant.keep.is_some() { self.marks_of(seat) } else { vec![mv] };
                self.winning = judged
                    .into_iter()
                    .flat_map(|cell| self.runs_that_count(cell))
                    .flatten()
                    .collect();
            }
            self.marks_this_turn += 1;
            if self.marks_left() == 0 {
                (self.turn, self.marks_this_turn) = ((seat + 1) % variant.seats, 0);
                self.turns_made += 1;
            }
        }
        if variant.keep.is_some() {
            let marks: Vec<_> = (0..variant.seats).map(|seat| self.marks_of(seat)).collect();
            let turns: Vec<_> =
                (1..5).map(|ahead| self.size_of_turn(self.turns_made + ahead)).collect();
            let next = (self.turn, self.marks_left(), turns, self.may_swap());
            self.positions.push(format!("{marks:?} {next:?}"));
        }
    }

    pub fn winners(&self) -> Option<Seats> {
        let variant = self.variant;
        let seats_that = |wins: &dyn Fn(Seat) -> bool| {
            Seats((0..variant.seats).filter(|&seat| wins(seat)).map(|seat| 1 << seat).sum())
        };
        let is_full = (0..self.shape.cells()).all(|cell| !self.is_free(cell));
        let repeats = self.positions.iter().filter(|it| Some(*it) == self.positions.last()).count();
        if let Some(&cell) = self.winning.first() {
            Some(seats_that(&|seat| (Some(seat) == self.owners[cell]) != variant.misere))
        } else if self.made_forbidden_move || is_full && variant.maker_breaker {
            Some(Seats::only(1))
        } else if is_full && variant.count_lines {
            let counts = self.line_counts();
            let best = if variant.misere { counts.iter().min() } else { counts.iter().max() };
            let is_tie = counts.iter().all(|count| Some(count) == best);
            Some(seats_that(&|seat| !is_tie && Some(&counts[seat]) == best))
        } else {
            let is_over = is_full
                || repeats == 3
                || self.moves_made
                    == variant.move_limit.unwrap_or(1000.max(20 * self.shape.cells()));
            is_over.then_some(Seats::NOBODY)
        }
    }
}
