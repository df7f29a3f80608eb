//! Ways to settle a position with no look at each move. `docs/proofs.md` says why each is sound.

use crate::board::{Board, FREE};

/// What one strategy must show.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub(crate) seat: usize,
    /// If not, a draw will do too.
    pub(crate) must_win: bool,
}

impl Board {
    /// Whether the game is over with the goal met, or has no line left that could spoil it.
    pub(crate) fn is_settled(&self, Goal { seat, must_win }: Goal) -> bool {
        let it = &self.claim.options;
        let harmful = if it.misere { seat } else { 1 - seat };
        match self.result {
            Some(result) => result == seat || !must_win && result != 1 - seat,
            None if must_win || it.maker_breaker || it.count_lines => false,
            None => (0..self.lines.len()).all(|line| !self.is_open(line, harmful)),
        }
    }

    /// Whether the mover wins by these threats, and leaves them played. The other seat had no win
    /// in one when the game had `since` moves.
    pub(crate) fn wins_by_threats(&mut self, threats: &[usize], mut since: usize) -> bool {
        let seat = self.turn();
        if !self.is_plain || self.claim.options.gravity {
            return false;
        }
        for &threat in threats {
            let newer = self.moves[since..].iter().flat_map(|&cell| &self.through[cell]).copied();
            let is_too_late = self.gaps(newer, 1 - seat).any(|gap| gap != threat);
            if !self.play(threat) || self.result.is_some() || is_too_late {
                return self.result == Some(seat);
            }
            let mut wins = self.gaps(self.through[threat].iter().copied(), seat);
            let Some(block) = wins.next() else { return false };
            if { wins }.any(|other| other != block) {
                return true;
            }
            since = self.moves.len();
            self.play(block);
        }
        false
    }

    /// Whether the mover can be kept from every line: by answering each cell of a pair with the
    /// other, and elsewhere by the Erdős–Selfridge strategy.
    pub(crate) fn is_blocked(&self, pairs: &[usize]) -> bool {
        const WHOLE: u64 = 1 << 32;
        let mut partners = vec![None; self.owners.len()];
        for (index, &cell) in pairs.iter().enumerate() {
            if !self.is_legal(cell) || partners[cell].is_some() || index ^ 1 == pairs.len() {
                return false;
            }
            partners[cell] = Some(pairs[index ^ 1]);
        }
        let (seat, mut total, mut gains) = (self.turn(), 0, vec![0; self.owners.len()]);
        for line in (0..self.lines.len()).filter(|&line| self.is_open(line, seat)) {
            let cells = &self.lines[line].cells;
            if !cells.iter().any(|&cell| partners[cell].is_some_and(|it| cells.contains(&it))) {
                let needed =
                    cells.iter().filter(|&&it| self.owners[it] == FREE && partners[it].is_none());
                let weight = WHOLE >> needed.clone().count().min(32);
                total += weight;
                needed.for_each(|&cell| gains[cell] += weight);
            }
        }
        self.is_plain
            && !self.claim.options.gravity
            && gains.iter().all(|gain| total + gain < WHOLE)
    }

    /// Whether the seat that is not to move meets its goal by answering in the same column.
    pub(crate) fn is_followed_up(&self, Goal { seat, must_win }: Goal) -> bool {
        let (it, cells) = (&self.claim.options, self.owners.len());
        let Some(row) = self.below[0].filter(|_| self.is_plain && it.blocked.is_empty()) else {
            return false;
        };
        let wins: Vec<_> = self.gaps(0..self.lines.len(), seat).collect();
        let (own, other, mut end, mut spare) =
            (seat as u8, 1 - seat as u8, self.owners.clone(), vec![]);
        for column in 0..row {
            let upwards = (column..cells).step_by(row).rev();
            let mut free: Vec<_> = upwards.filter(|&cell| end[cell] == FREE).collect();
            free.truncate(free.iter().position(|it| wins.contains(it)).map_or(cells, |at| at + 1));
            free.iter().rev().zip([own, other].iter().cycle()).for_each(|(&at, &to)| end[at] = to);
            spare.extend(free.first().filter(|_| free.len() % 2 == 1));
        }
        if it.wrap || it.exact || spare.len() % 2 == 1 || spare.iter().any(|it| wins.contains(it)) {
            return false;
        }
        // Two spare cells go one to each seat, either way. More are all counted as the other's.
        let cases = if let [a, b] = spare[..] { vec![Some(a), Some(b)] } else { vec![None] };
        cases.into_iter().all(|kept| {
            spare.iter().for_each(|&cell| end[cell] = if Some(cell) == kept { own } else { other });
            let has = |line: &[usize], owner, drop| {
                line.iter().all(|&at| end.get(at + drop) == Some(&owner))
            };
            let mut lines = self.lines.iter().map(|line| &line.cells[..]);
            let is_undercut = |line| (row..cells).step_by(row).any(|drop| has(line, own, drop));
            lines.clone().all(|line| !has(line, other, 0) || is_undercut(line))
                && (!must_win || lines.any(|line| has(line, own, 0)))
        })
    }

    /// Whether `better` is on every live line through `cell`, and so is as good a move.
    pub(crate) fn dominates(&self, better: usize, cell: usize) -> bool {
        let has_both =
            |&line: &usize| !self.is_live(line) || self.lines[line].cells.contains(&better);
        self.is_monotone && self.through[cell].iter().all(has_both)
    }
}
