//! Looks for a win in which every move threatens to win at once, so every reply is forced.
//!
//! Threats that have nothing to do with each other can be made in very many orders. So the search
//! follows chains, in which each threat uses the mark before it, and limits the jumps between them.

use std::ops::Range;

use noughts_sdk::{Cell, Rng, Seat};

use crate::{FREE, Layout};

const FAILURES: usize = 1 << 14;

/// A board of two seats that counts the marks on each line.
pub trait LineCounts {
    fn layout(&self) -> &Layout;

    /// The seat on each cell, or [`FREE`].
    fn owners(&self) -> &[u8];

    fn hash(&self) -> u64;

    /// The search places the two seats' marks in turn, and removes the newest first.
    fn place(&mut self, cell: Cell, seat: Seat);

    fn remove(&mut self, cell: Cell);

    /// Whether `seat` would have this line with `missing` more marks.
    fn lacks(&self, line: usize, seat: Seat, missing: usize) -> bool;

    /// At least the open lines that lack one or two marks, each once.
    fn nearly_full_lines(&self) -> impl Iterator<Item = usize>;

    /// Whether a mark can land on this free cell now.
    fn is_playable(&self, cell: Cell) -> bool;
}

/// How far a search may go.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub threats: u16,
    pub jumps: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Win,
    /// Higher limits, or more nodes, might find one.
    NotYet,
    Nothing,
}

/// A line that lacks two marks: either is a threat to take the other.
#[derive(Clone, Copy)]
struct Pair {
    cells: [u16; 2],
    line: u32,
}

/// A position is known here by its hash alone. A mistake can hide a win, but cannot invent one.
#[derive(Clone, Copy, Default)]
struct Failure {
    hash: u64,
    /// `None` if the search would fail under any limits.
    limits: Option<Limits>,
}

/// What it finds is certain; finding nothing proves nothing.
#[derive(Default)]
pub struct ThreatSearch {
    /// After a win: the moves of both sides in turn, ending with the one that completes the line.
    pub moves: Vec<Cell>,
    attacker: Seat,
    /// The pairs of each position on the path, end to end.
    pairs: Vec<Pair>,
    /// For each cell, the last node at which it was in a pair, and with which cell.
    partners: Vec<(u64, u16)>,
    failures: Vec<Failure>,
    /// Mixed into the hash of each failure.
    salt: u64,
    nodes: u64,
    last_node: u64,
}

impl ThreatSearch {
    /// Makes later searches independent of earlier ones.
    pub fn forget(&mut self) {
        self.salt = Rng(self.salt).next_u64();
    }

    /// Searches as if it were `attacker`'s turn, with at most `nodes`. The board ends as it began.
    /// `take_node` is asked before each node, and the answer is `None` if it says no.
    pub fn find(
        &mut self,
        board: &mut impl LineCounts,
        attacker: Seat,
        limits: Limits,
        nodes: u64,
        take_node: &mut impl FnMut() -> bool,
    ) -> Option<Found> {
        self.failures.resize(FAILURES, Failure::default());
        self.partners.resize(board.owners().len(), (0, 0));
        self.moves.clear();
        self.pairs.clear();
        self.attacker = attacker;
        self.last_node = self.nodes.saturating_add(nodes);
        let (mut own, mut theirs) = (Wins::None, Wins::None);
        for line in board.nearly_full_lines() {
            if board.lacks(line, attacker, 2) {
                self.pairs.extend(pair_on(board, line));
            } else if board.lacks(line, attacker, 1) {
                own = own.and_gaps(board, line);
            } else if board.lacks(line, 1 - attacker, 1) {
                theirs = theirs.and_gaps(board, line);
            }
        }
        let found =
            self.win_at_once(own).or_else(|| self.extend(board, 0..0, theirs, limits, take_node));
        self.moves.reverse();
        found
    }

    /// Visits every cell where one more mark of the defender's might spoil the win just found. Any
    /// other loses to the same moves. Not for `exact` or gravity.
    pub fn defences(&self, board: &mut impl LineCounts, mut visit: impl FnMut(Cell)) {
        let defender = 1 - self.attacker;
        for line in board.nearly_full_lines().filter(|&line| board.lacks(line, defender, 2)) {
            gaps(board, line).for_each(&mut visit);
        }
        for (turn, &cell) in self.moves.iter().enumerate() {
            visit(cell);
            board.place(cell, self.attacker ^ (turn & 1));
            // The reply to the double threat comes too late to make a threat of its own.
            if turn % 2 == 1 && turn + 2 < self.moves.len() {
                for line in lines_through(board, cell).filter(|&l| board.lacks(l, defender, 2)) {
                    gaps(board, line).for_each(&mut visit);
                }
            }
        }
        self.moves.iter().rev().for_each(|&cell| board.remove(cell));
    }

    /// This position's pairs start at `older`, and those that the last threat made follow it.
    fn extend(
        &mut self,
        board: &mut impl LineCounts,
        older: Range<usize>,
        danger: Wins,
        limits: Limits,
        take_node: &mut impl FnMut() -> bool,
    ) -> Option<Found> {
        let (first, fresh, end) = (older.start, older.end, self.pairs.len());
        let block = match danger {
            _ if first == end => return Some(Found::Nothing),
            Wins::Two(_) => return Some(Found::Nothing),
            Wins::One(cell) => Some(cell as u16),
            Wins::None => None,
        };
        if limits.threats == 0 || self.nodes >= self.last_node {
            return Some(Found::NotYet);
        }
        take_node().then_some(())?;
        self.nodes += 1;
        if !board.layout().rule.gravity && self.finds_double_threat(first, block) {
            return Some(Found::Win);
        }
        let hash = board.hash() ^ (self.attacker as u64 + 1);
        // The slot leaves out the salt, so that forgotten searches have no effect.
        let (slot, hash) = (hash as usize % FAILURES, hash ^ self.salt);
        match self.failures[slot] {
            Failure { hash: other, .. } if other != hash => {}
            Failure { limits: None, .. } => return Some(Found::Nothing),
            Failure { limits: Some(tried), .. } => {
                if tried.threats >= limits.threats && tried.jumps >= limits.jumps {
                    return Some(Found::NotYet);
                }
            }
        }

        let mut found = Found::Nothing;
        for index in (first..end).rev() {
            let jump = u16::from(index < fresh && block.is_none());
            let Some(jumps) = limits.jumps.checked_sub(jump) else {
                found = Found::NotYet;
                break;
            };
            let [a, b] = self.pairs[index].cells;
            for (threat, reply) in [(a, b), (b, a)] {
                if block.is_some_and(|cell| cell != threat) || !board.is_playable(threat.into()) {
                    continue;
                }
                let limits = Limits { threats: limits.threats - 1, jumps };
                match self.force(
                    board,
                    first,
                    [threat, reply].map(Cell::from),
                    limits,
                    take_node,
                )? {
                    Found::Win => return Some(Found::Win),
                    Found::NotYet => found = Found::NotYet,
                    Found::Nothing => {}
                }
            }
        }
        if self.nodes < self.last_node {
            self.failures[slot] =
                Failure { hash, limits: (found == Found::NotYet).then_some(limits) };
        }
        Some(found)
    }

    fn win_at_once(&mut self, wins: Wins) -> Option<Found> {
        let (Wins::One(cell) | Wins::Two(cell)) = wins else { return None };
        self.moves.push(cell);
        Some(Found::Win)
    }

    fn finds_double_threat(&mut self, first: usize, block: Option<u16>) -> bool {
        for &Pair { cells: [a, b], .. } in &self.pairs[first..] {
            for (threat, win) in [(a, b), (b, a)] {
                let partner = &mut self.partners[usize::from(threat)];
                let (node, other) = std::mem::replace(partner, (self.nodes, win));
                if node == self.nodes && other != win && block.is_none_or(|cell| cell == threat) {
                    self.moves.extend([win, other, threat].map(Cell::from));
                    return true;
                }
            }
        }
        false
    }

    /// Plays a threat and the block that it forces, and goes on from there.
    fn force(
        &mut self,
        board: &mut impl LineCounts,
        first: usize,
        [threat, mut reply]: [Cell; 2],
        limits: Limits,
        take_node: &mut impl FnMut() -> bool,
    ) -> Option<Found> {
        let (attacker, end, gravity) =
            (self.attacker, self.pairs.len(), board.layout().rule.gravity);
        board.place(threat, attacker);
        if gravity {
            // A mark also uncovers a cell, and the other cell of its pair may be out of reach.
            let [own, theirs] = [attacker, 1 - attacker].map(|seat| Wins::anywhere(board, seat));
            let (Wins::One(cell) | Wins::Two(cell), Wins::None) = (own, theirs) else {
                board.remove(threat);
                return Some(Found::Nothing);
            };
            reply = cell;
        }
        board.place(reply, 1 - attacker);
        for index in first..end {
            let pair = self.pairs[index];
            if pair.cells.iter().all(|&cell| board.owners()[usize::from(cell)] == FREE)
                && (!board.layout().rule.exact || board.lacks(pair.line as usize, attacker, 2))
            {
                self.pairs.push(pair);
            }
        }
        let fresh = self.pairs.len();
        for line in lines_through(board, threat).filter(|&line| board.lacks(line, attacker, 2)) {
            self.pairs.extend(pair_on(board, line));
        }
        let (own, danger) = match gravity {
            true => (Wins::anywhere(board, attacker), Wins::anywhere(board, 1 - attacker)),
            false => (Wins::None, Wins::on(board, lines_through(board, reply), 1 - attacker)),
        };
        let found = self
            .win_at_once(own)
            .or_else(|| self.extend(board, end..fresh, danger, limits, take_node));
        self.pairs.truncate(end);
        board.remove(reply);
        board.remove(threat);
        if found == Some(Found::Win) {
            self.moves.extend([reply, threat]);
        }
        found
    }
}

#[inline]
fn pair_on(board: &impl LineCounts, line: usize) -> Option<Pair> {
    let mut free = gaps(board, line);
    Some(Pair { cells: [free.next()? as u16, free.next()? as u16], line: line as u32 })
}

#[inline]
fn gaps(board: &impl LineCounts, line: usize) -> impl Iterator<Item = Cell> {
    board.layout().gaps(line, board.owners())
}

#[inline]
fn lines_through(board: &impl LineCounts, cell: Cell) -> impl Iterator<Item = usize> {
    board.layout().through(cell).iter().rev().map(|&line| line as usize)
}

/// The cells on which a seat can complete a line now.
#[derive(Clone, Copy)]
enum Wins {
    None,
    One(Cell),
    /// The first of two or more.
    Two(Cell),
}

impl Wins {
    fn anywhere(board: &impl LineCounts, seat: Seat) -> Self {
        Self::on(board, board.nearly_full_lines(), seat)
    }

    #[inline]
    fn on(board: &impl LineCounts, lines: impl Iterator<Item = usize>, seat: Seat) -> Self {
        let lines = lines.filter(|&line| board.lacks(line, seat, 1));
        lines.fold(Self::None, |wins, line| wins.and_gaps(board, line))
    }

    #[inline]
    fn and_gaps(self, board: &impl LineCounts, line: usize) -> Self {
        gaps(board, line).filter(|&cell| board.is_playable(cell)).fold(
            self,
            |wins, cell| match wins {
                Self::None => Self::One(cell),
                Self::One(first) if first != cell => Self::Two(first),
                _ => wins,
            },
        )
    }
}
