//! The rules, and a position under them.

use crate::claim::{Claim, join};
use crate::geometry::{self, Line, Map};

/// The owner of a cell is seat 0 or 1, or one of these.
pub(crate) const FREE: u8 = 2;
pub(crate) const UNUSED: u8 = 3;
/// The result of a game is the winning seat, or this.
pub(crate) const DRAWN: usize = 2;

pub(crate) struct Board {
    pub(crate) claim: Claim,
    /// Those with no blocked cell.
    pub(crate) lines: Vec<Line>,
    /// For each cell, the lines through it.
    pub(crate) through: Vec<Vec<usize>>,
    /// With gravity, for each cell, the nearest one under it that is not blocked.
    pub(crate) below: Vec<Option<usize>>,
    symmetries: Vec<Map>,
    /// The seat that makes each move, up to a full board.
    order: Vec<usize>,
    /// The seats take turns with one mark each, and the first line wins.
    pub(crate) is_plain: bool,
    /// As well, a mark never harms its owner, or helps the other seat.
    pub(crate) is_monotone: bool,
    pub(crate) owners: Vec<u8>,
    /// For each line, each seat's marks on it.
    pub(crate) counts: Vec<[u16; 2]>,
    pub(crate) moves: Vec<usize>,
    pub(crate) result: Option<usize>,
}

impl Board {
    /// The position of the claim.
    pub(crate) fn new(claim: Claim) -> Result<Self, String> {
        let (cells, it) = (geometry::count_cells(&claim)?, &claim.options);
        if it.per_turn.contains(&0) {
            return Err("a turn of 0 marks makes no game".into());
        } else if it.maker_breaker && (it.misere || it.count_lines) {
            return Err("`maker_breaker` makes no game with `misere` or `count_lines`".into());
        }
        let mut owners = vec![FREE; cells];
        for name in &it.blocked {
            owners[claim.cell(name)?] = UNUSED;
        }
        let falls = it.gravity && claim.size.len() > 1;
        let row = if falls { cells / claim.size[claim.size.len() - 1] } else { cells };
        let under = |cell| (cell + row..cells).step_by(row);
        let all_lines = geometry::lines(&claim, cells)?;
        let next_down: Vec<_> = (0..cells).map(|cell| under(cell).next()).collect();
        let mut symmetries = geometry::symmetries(&claim, &all_lines, &next_down);
        symmetries.retain(|map| (0..cells).all(|cell| owners[map[cell] as usize] == owners[cell]));
        let is_open = |line: &Line| line.cells.iter().all(|&cell| owners[cell] == FREE);
        let lines: Vec<_> = all_lines.into_iter().filter(is_open).collect();
        let mut through = vec![Vec::new(); cells];
        for (index, line) in lines.iter().enumerate() {
            line.cells.iter().for_each(|&cell| through[cell].push(index));
        }
        let marks = |turn: usize| *it.per_turn.get(turn).or(it.per_turn.last()).unwrap_or(&1);
        let order = (0..).flat_map(|turn| std::iter::repeat_n(turn % 2, marks(turn).into()));
        let is_plain = it.per_turn.iter().all(|&marks| marks == 1)
            && !(it.misere || it.caro || it.maker_breaker || it.count_lines);
        let mut board = Self {
            below: (0..cells).map(|cell| under(cell).find(|&it| owners[it] == FREE)).collect(),
            order: order.take(owners.iter().filter(|&&owner| owner == FREE).count()).collect(),
            is_monotone: is_plain && !(it.gravity || it.exact),
            counts: vec![[0; 2]; lines.len()],
            moves: Vec::new(),
            result: None,
            claim,
            lines,
            through,
            symmetries,
            is_plain,
            owners,
        };
        if board.lines.is_empty() {
            return Err("no line fits on this board".into());
        }
        for name in board.claim.moves.clone() {
            if !board.play(board.claim.cell(&name)?) {
                return Err(format!("the move {name:?} of the claim is not legal"));
            }
        }
        Ok(board)
    }

    /// The seat to move, or in a finished game the one that did not move last.
    pub(crate) fn turn(&self) -> usize {
        match self.result {
            None => self.order[self.moves.len()],
            Some(_) => 1 - self.order[self.moves.len() - 1],
        }
    }

    pub(crate) fn is_legal(&self, cell: usize) -> bool {
        self.result.is_none()
            && self.owners.get(cell) == Some(&FREE)
            && self.below[cell].is_none_or(|below| self.owners[below] != FREE)
    }

    /// Does nothing, and returns false, if the move is not legal.
    pub(crate) fn play(&mut self, cell: usize) -> bool {
        if !self.is_legal(cell) {
            return false;
        }
        let (seat, it, mut is_full) = (self.turn(), &self.claim.options, false);
        self.owners[cell] = seat as u8;
        self.moves.push(cell);
        for &line in &self.through[cell] {
            self.counts[line][seat] += 1;
            is_full |= usize::from(self.counts[line][seat]) == self.claim.line;
        }
        let can_end = is_full && !(it.count_lines || it.maker_breaker && seat == 1);
        if can_end && self.through[cell].iter().any(|&line| self.is_made(line, seat)) {
            self.result = Some(seat ^ usize::from(it.misere));
        } else if self.moves.len() == self.order.len() {
            let made = |seat| (0..self.lines.len()).filter(|&it| self.is_made(it, seat)).count();
            self.result = Some(match it.count_lines && made(0) != made(1) {
                true => usize::from((made(0) < made(1)) != it.misere),
                false if it.maker_breaker => 1,
                false => DRAWN,
            });
        }
        true
    }

    /// Takes back moves until `length` are left.
    pub(crate) fn rewind(&mut self, length: usize) {
        for cell in self.moves.drain(length..) {
            let seat = usize::from(std::mem::replace(&mut self.owners[cell], FREE));
            self.through[cell].iter().for_each(|&line| self.counts[line][seat] -= 1);
            self.result = None;
        }
    }

    fn ends_of(&self, line: usize, seat: usize) -> usize {
        self.lines[line].ends.iter().filter(|&&end| self.owners[end] == seat as u8).count()
    }

    fn is_made(&self, line: usize, seat: usize) -> bool {
        self.lacks(line, seat, 0) && !(self.claim.options.caro && self.ends_of(line, 1 - seat) == 2)
    }

    /// False only if the seat can never make this line.
    pub(crate) fn is_open(&self, line: usize, seat: usize) -> bool {
        self.counts[line][1 - seat] == 0
            && !(self.claim.options.exact && self.ends_of(line, seat) > 0)
    }

    pub(crate) fn is_live(&self, line: usize) -> bool {
        self.is_open(line, 0) || self.is_open(line, 1)
    }

    pub(crate) fn lacks(&self, line: usize, seat: usize, missing: usize) -> bool {
        usize::from(self.counts[line][seat]) + missing == self.claim.line
            && self.is_open(line, seat)
    }

    /// The last free cell of each of these lines that the seat has nearly made.
    pub(crate) fn gaps(
        &self,
        lines: impl Iterator<Item = usize>,
        seat: usize,
    ) -> impl Iterator<Item = usize> {
        let gap = |line: usize| self.lines[line].cells.iter().find(|&&it| self.owners[it] == FREE);
        lines.filter(move |&line| self.lacks(line, seat, 1)).filter_map(gap).copied()
    }

    /// The least image of the position, at two bits a cell. In a monotone game it leaves out what
    /// is on a cell that no live line passes through.
    pub(crate) fn key(&self) -> Box<[u8]> {
        let mut owners = self.owners.clone();
        for (cell, owner) in owners.iter_mut().enumerate().filter(|_| self.is_monotone) {
            if !self.through[cell].iter().any(|&line| self.is_live(line)) {
                *owner = UNUSED;
            }
        }
        let (mut maps, mut key) =
            (Vec::from_iter(&self.symmetries), vec![0; owners.len().div_ceil(4)]);
        for cell in 0..owners.len() {
            let owner = |map: &&Map| owners[map[cell] as usize];
            let least = maps.iter().map(owner).fold(UNUSED, u8::min);
            maps.retain(|map| owner(map) == least);
            key[cell / 4] |= least << (cell % 4 * 2);
        }
        key.into()
    }

    /// A sentence on how cells are named, if the position's description or the rules' has any.
    pub(crate) fn notation(&self) -> &'static str {
        match self.claim.size.len() {
            _ if self.moves.is_empty() && self.claim.options.blocked.is_empty() => "",
            2 => {
                " A cell is its column and its row, from 1 at the top left, as with `--set notation=numbers`."
            }
            _ => " A cell is a number from 1 for each axis, as with `--set notation=numbers`.",
        }
    }

    pub(crate) fn describe(&self) -> String {
        match &self.moves[..] {
            [] => "from the empty board".into(),
            moves => format!("after {}", join(moves.iter().map(|&it| self.claim.name(it)), " ")),
        }
    }
}
