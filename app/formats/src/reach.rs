//! Finds an order of moves that puts given marks on the board, under any rules.
//!
//! The search is depth first. A mark that is placed too early may show that only at the very end,
//! so it starts again from time to time, with the marks shuffled.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use noughts_core::text::counted;
use noughts_core::{Error, Result, Variant};
use noughts_sdk::{Cell, Mark, Move, MoveParts, Position, Rng};

/// The moves that may be tried, times the cells of the board, which is what a move costs.
const EFFORT: usize = 20_000_000;
/// A small board counts as this large.
const FEWEST_CELLS: usize = 100;

pub(crate) struct Reach<'a> {
    variant: &'a Variant,
    /// By cell.
    wanted: Vec<Option<Mark>>,
    /// The cells of the marks, in the order in which they are tried.
    order: Vec<Cell>,
    may_end: bool,
    parts: HashMap<Move, MoveParts>,
    /// The hashes of the keys from which no order leads on.
    dead_ends: HashSet<u64>,
    hasher: RandomState,
    /// The most moves that led to a dead end, and why it was one.
    furthest: Option<(usize, String)>,
    rng: Rng,
}

enum Step {
    Arrived,
    /// The next move to try is the last.
    Choose(Vec<Move>),
}

impl<'a> Reach<'a> {
    /// The marks are on different cells. With `may_end`, the last of them may end the game.
    pub(crate) fn new(variant: &'a Variant, marks: &[(Cell, Mark)], may_end: bool) -> Self {
        let mut wanted = vec![None; variant.game.shape().cells()];
        marks.iter().for_each(|&(cell, mark)| wanted[cell] = Some(mark));
        let order = marks.iter().map(|&(cell, _)| cell).collect();
        let (parts, dead_ends, hasher, furthest) = Default::default();
        Self { variant, wanted, order, may_end, parts, dead_ends, hasher, furthest, rng: Rng(0) }
    }

    /// The first call prefers the order that was given, and later ones try others. An error of the
    /// kind `BadInput` says what stopped the longest order.
    pub(crate) fn find(&mut self) -> Result<Position> {
        let shortest = 2 * self.order.len() + 2;
        let mut effort = (EFFORT / self.wanted.len().max(FEWEST_CELLS)).max(4 * shortest);
        for attempt in 0.. {
            let steps = (shortest << (attempt / 8)).min(effort);
            let (mut position, start) = (Position::start(&self.variant.game)?, self.order.clone());
            for last in (1..start.len()).rev() {
                self.order.swap(last, self.rng.below(last + 1));
            }
            if self.attempt(&mut position, &start, steps)? {
                position.commit();
                return Ok(position);
            }
            effort -= steps;
            let start = Position::start(&self.variant.game)?;
            if effort == 0 || self.dead_ends.contains(&self.hasher.hash_one(start.key())) {
                break;
            }
        }
        Err(Error::bad_input(self.furthest.take().map(|(_, why)| why).unwrap_or_default()))
    }

    fn attempt(&mut self, position: &mut Position, order: &[Cell], steps: usize) -> Result<bool> {
        let mut ranks = vec![0; self.wanted.len()];
        order.iter().rev().enumerate().for_each(|(rank, &cell)| ranks[cell] = rank);
        let mut untried = Vec::new();
        for _ in 0..steps {
            match self.examine(position, &ranks)? {
                Step::Arrived => return Ok(true),
                Step::Choose(moves) => untried.push(moves),
            }
            while untried.pop_if(|moves| moves.is_empty()).is_some() {
                self.dead_ends.insert(self.hasher.hash_one(position.key()));
                position.undo();
            }
            let Some(mv) = untried.last_mut().and_then(Vec::pop) else { break };
            position.play(mv)?;
        }
        Ok(false)
    }

    fn examine(&mut self, position: &Position, ranks: &[usize]) -> Result<Step> {
        if self.dead_ends.contains(&self.hasher.hash_one(position.key())) {
            return Ok(Step::Choose(Vec::new()));
        }
        let (view, made) = (position.view()?, position.history().len());
        let is_missing = |cell: Cell| view.cells[cell].mark != self.wanted[cell];
        let missing: Vec<_> = (0..view.cells.len()).filter(|&cell| is_missing(cell)).collect();
        let has_strayed = missing.iter().any(|&cell| view.cells[cell].mark.is_some())
            || missing.len() + made > self.order.len();
        if missing.is_empty() && (self.may_end || position.turn().is_some()) {
            return Ok(Step::Arrived);
        }
        let (mut moves, own) = (Vec::new(), position.turn().filter(|_| self.has_own_marks()));
        for mv in position.moves()?.into_iter().filter(|_| !has_strayed) {
            let parts = match self.parts.get(&mv) {
                Some(parts) => parts,
                None => self.parts.entry(mv).or_insert(position.describe(mv)?),
            };
            let fits = |&to: &Cell| {
                is_missing(to)
                    && parts.mark.or(own).is_none_or(|mark| self.wanted[to] == Some(mark))
            };
            moves.extend(parts.to.filter(fits).map(|to| (ranks[to], mv)));
        }
        if moves.is_empty() && self.furthest.as_ref().is_none_or(|&(most, _)| made > most) {
            let why = match has_strayed {
                true => "a move would put, move or remove a mark where it must not".to_owned(),
                false => self.explain(position, &missing)?,
            };
            self.furthest = Some((made, why));
        }
        moves.sort_unstable();
        Ok(Step::Choose(moves.into_iter().map(|(_, mv)| mv).collect()))
    }

    fn has_own_marks(&self) -> bool {
        self.variant.game.seats_own_marks()
    }

    /// Why no move places one of the marks that are `missing`.
    fn explain(&self, position: &Position, missing: &[Cell]) -> Result<String> {
        let notation = &self.variant.notation;
        let Some(mover) = position.turn() else {
            return Ok(match missing.len() {
                0 => "the game is over".to_owned(),
                left => format!("the game is over with {} still to place", counted(left, "mark")),
            });
        };
        let is_movers = |&&cell: &&Cell| !self.has_own_marks() || self.wanted[cell] == Some(mover);
        if let Some(&cell) = missing.iter().find(is_movers) {
            let mark =
                self.wanted[cell].filter(|_| self.parts.values().any(|it| it.mark.is_some()));
            let parts = MoveParts { to: Some(cell), mark, ..MoveParts::default() };
            return Ok(notation.why_illegal(position, &parts)?);
        }
        let count = |(mark, name): (Mark, &String)| {
            format!("{} {name}", self.wanted.iter().filter(|&&it| it == Some(mark)).count())
        };
        let counts =
            noughts_core::text::listed(notation.marks().iter().enumerate().map(count), "and");
        Ok(format!("it has {counts}, so {} would have missed a turn", notation.marks()[mover]))
    }
}
