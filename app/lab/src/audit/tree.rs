//! The lines of a sweep, a level for each move.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use noughts_sdk::{Move, Position, Rng, Seat};

use super::Coverage;
use super::replay::Line;

/// Levels this narrow are not merged, so that the verdict on a small game need not assume as much.
const NARROW: usize = 1500;
/// Together these keep a sweep under about 1 GiB.
const MOST_IN_A_LEVEL: usize = 6_000_000;
const MOST_IN_ALL: usize = 30_000_000;
const SAMPLE_FOR_A_SEAT: usize = 1000;

/// 128 bits for a position and the bot's seat, so that two which differ never meet in practice.
pub(super) type Key = [u64; 2];

pub(super) fn key(position: &Position, seat: Seat) -> Key {
    position.key().chunks(8).fold([seat as u64, !(seat as u64)], |[left, right], bytes| {
        let word = bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        [Rng::derived(left, word).0, Rng::derived(right, word).0]
    })
}

#[derive(Clone, Copy)]
struct Node {
    /// Its place in the level before or, in the first level, the bot's seat.
    parent: u32,
    mv: Move,
    /// How many lines lead here.
    lines: u64,
}

/// A move from a node of the last level.
pub(super) struct Step {
    pub(super) seat: Seat,
    pub(super) parent: usize,
    pub(super) mv: Move,
    /// `None` if it ends the game.
    pub(super) reaches: Option<Key>,
}

pub(super) struct Tree<'a> {
    opening: &'a [Move],
    levels: Vec<Vec<Node>>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(opening: &'a [Move], seats: &[Seat]) -> Self {
        let root = |&seat| Node { parent: seat as u32, mv: 0, lines: 1 };
        Self { opening, levels: vec![seats.iter().map(root).collect()] }
    }

    pub(super) fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    /// Of the last level.
    pub(super) fn width(&self) -> usize {
        self.levels[self.depth()].len()
    }

    pub(super) fn line(&self, depth: usize, mut index: usize) -> Line {
        let mut moves = Vec::with_capacity(self.opening.len() + depth + 1);
        for level in self.levels[1..=depth].iter().rev() {
            moves.push(level[index].mv);
            index = level[index].parent as usize;
        }
        moves.extend(self.opening.iter().rev());
        moves.reverse();
        Line { seat: self.levels[0][index].parent as Seat, moves }
    }
}

/// Gathers the next level, and keeps count of the lines that end.
pub(super) struct Grower {
    pub(super) coverage: Coverage,
    may_merge: bool,
    /// Then a line ends where it comes back to a position of an earlier level.
    repeats: bool,
    next: Vec<Node>,
    /// The level and the place of each position.
    seen: HashMap<Key, (u32, u32)>,
    stored: usize,
    overflowed: bool,
    /// For each seat, the ends with the lowest lots: lot, depth, parent and move.
    ends: BTreeMap<Seat, BinaryHeap<(u64, usize, usize, Move)>>,
}

impl Grower {
    pub(super) fn new(may_merge: bool, repeats: bool) -> Self {
        let (coverage, next, seen, ends) = Default::default();
        Self { coverage, may_merge, repeats, next, seen, stored: 0, overflowed: false, ends }
    }

    pub(super) fn add(&mut self, tree: &Tree, step: &Step) {
        let (depth, lines) = (tree.depth() as u32, tree.levels[tree.depth()][step.parent].lines);
        let Some(key) = step.reaches else { return self.end(tree, step, lines) };
        self.overflowed |= self.next.len() == MOST_IN_A_LEVEL
            || self.stored == MOST_IN_ALL
            || self.seen.len() == MOST_IN_A_LEVEL;
        if self.overflowed {
            return;
        }
        if self.may_merge && (self.repeats || tree.width() > NARROW) {
            match self.seen.entry(key) {
                Entry::Vacant(place) => drop(place.insert((depth, self.next.len() as u32))),
                Entry::Occupied(place) => {
                    self.coverage.merged = true;
                    let (level, index) = *place.get();
                    if level != depth {
                        return self.end(tree, step, lines);
                    }
                    let twin = &mut self.next[index as usize];
                    twin.lines = twin.lines.saturating_add(lines);
                    return;
                }
            }
        }
        self.stored += 1;
        self.next.push(Node { parent: step.parent as u32, mv: step.mv, lines });
    }

    fn end(&mut self, tree: &Tree, step: &Step, lines: u64) {
        self.coverage.lines = self.coverage.lines.saturating_add(lines);
        let lot = Rng::derived((step.parent << 16 ^ tree.depth()) as u64, step.mv.into()).0;
        let ends = self.ends.entry(step.seat).or_default();
        if ends.len() < SAMPLE_FOR_A_SEAT || ends.peek().is_some_and(|highest| lot < highest.0) {
            ends.push((lot, tree.depth(), step.parent, step.mv));
        }
        if ends.len() > SAMPLE_FOR_A_SEAT {
            ends.pop();
        }
    }

    /// Adds the gathered level to the tree, and says whether there was room for all of it.
    pub(super) fn close_level(&mut self, tree: &mut Tree) -> bool {
        self.coverage.depth += 1;
        self.next.shrink_to_fit();
        tree.levels.push(std::mem::take(&mut self.next));
        if !self.repeats {
            self.seen.clear();
        }
        !self.overflowed
    }

    /// Lines that ended, in a shuffled order in which the seats take turns.
    pub(super) fn sample(self, tree: &Tree) -> Vec<Line> {
        let ranked =
            self.ends.into_values().flat_map(|ends| ends.into_sorted_vec().into_iter().enumerate());
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let line = |(_, (_, depth, parent, mv))| {
            let mut line = tree.line(depth, parent);
            line.moves.push(mv);
            line
        };
        ranked.into_iter().map(line).collect()
    }
}
