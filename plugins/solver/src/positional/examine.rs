//! Settles a position by a shortcut, or says which moves must be searched.

use noughts_kernels::{Found, Limits, LineCounts};
use noughts_sdk::Cell;

use super::Prover;
use super::bits::Bits;
use super::bounds::{Blocker, MAX_BLOCKABLE_WEIGHT};
use super::node::{ATTACKER, DEFENDER, Node};
use super::survey::Survey;
use super::symmetry::Map;
use crate::budget::{Allowance, Attempt};
use crate::threats::{self, Sequences};

/// How far the search for a forcing win goes at each position. The main search finds the rest.
const THREATS: u16 = 20;
const NODES_PER_SEQUENCE: u64 = 200;
const CELL_BITS: u32 = 10;

/// Whether the mover reaches its goal. At the root, a success comes with its move.
pub(super) type Settled = (bool, Option<Cell>);

/// The marks as the table knows them, and the symmetry that made them so.
#[derive(Clone, Copy)]
pub(super) struct Key<'a, const W: usize>([[u64; W]; 2], Map<'a>);

pub(super) enum Examined<'a, const W: usize> {
    Settled(Settled),
    /// The moves have been added to the examiner's list, likeliest first. A position with only
    /// one is not worth a key.
    Open(Option<Key<'a, W>>),
}

/// One thread's view of a [`Prover`].
pub(super) struct Examiner<'a, const W: usize> {
    pub(super) prover: &'a Prover<W>,
    pub(super) moves: Vec<Cell>,
    /// How many unrelated threats a forcing win may join.
    pub(super) jumps: u16,
    pub(super) survey: Survey<W>,
    hashes: Vec<u32>,
    /// Each has a worth, and below it a cell.
    ranking: Vec<u64>,
    pub(super) sequences: Sequences,
    /// The marks that are on the board of `sequences`.
    loaded: [Bits<W>; 2],
    pub(super) blocker: Blocker<W>,
}

impl<'a, const W: usize> Examiner<'a, W> {
    pub(super) fn new(prover: &'a Prover<W>) -> Self {
        let layout = &prover.masks.layout;
        Self {
            prover,
            moves: Vec::new(),
            jumps: 0,
            survey: Survey::new(&prover.masks),
            hashes: Vec::new(),
            ranking: Vec::new(),
            sequences: Sequences::new(layout.clone()),
            loaded: [Bits::NONE; 2],
            blocker: Blocker::default(),
        }
    }

    /// Only the first `sorted` moves need be in order.
    pub(super) fn examine(
        &mut self,
        node: &Node<W>,
        is_root: bool,
        sorted: usize,
        allowance: &mut Allowance,
    ) -> Attempt<Examined<'a, W>> {
        allowance.take_node()?;
        let Prover { masks, symmetry, .. } = self.prover;
        let (rule, monotone, mover) = (masks.layout.rule, masks.is_monotone(), node.mover);
        self.survey.read(masks, node);
        let moves = match self.sensible_moves(node) {
            Ok(moves) => moves,
            Err(settled) => return Ok(Examined::Settled(settled)),
        };
        if moves.cells().nth(1).is_none() {
            self.moves.extend(moves.first());
            return Ok(Examined::Open(None));
        }

        // In a monotone game it makes no difference who has a cell on no live line, if anyone.
        let dead = if monotone { self.survey.dead } else { Bits::NONE };
        let marks = node.marks.map(|marks| marks | dead);
        let sides = (0..2).flat_map(|side| marks[side].cells().map(move |cell| (cell, side)));
        let map = symmetry.choose((marks[0] | marks[1]).len(), sides, &mut self.hashes);
        let key = Key(map.images(marks).map(|marks| marks.0), map);
        if !is_root && let Some(settled) = self.recall(mover, &key) {
            return Ok(Examined::Settled(settled));
        }
        if !(rule.misere || rule.gravity && rule.exact) {
            let before = allowance.nodes();
            if let Some(settled) = self.shortcut(node, is_root, allowance)? {
                self.record(mover, Some(key), settled, allowance.nodes() - before);
                return Ok(Examined::Settled(settled));
            }
        }

        let (first, distinct) = (self.moves.len(), symmetry.distinct(marks, &self.hashes, moves));
        let is_threatened = monotone
            && mover == DEFENDER
            && self.survey.threatening[ATTACKER].any()
            && self.forces(node, ATTACKER, allowance)?;
        if is_threatened {
            let defences = self.defences(node);
            self.rank(distinct & defences, moves, usize::MAX);
            self.drop_failing_defences(node, first, defences, allowance)?;
        } else {
            self.rank(distinct, moves, sorted);
        }
        Ok(Examined::Open(Some(key)))
    }

    /// Lists those of `wanted` that are not dead, or dominated by one of `moves`, the likeliest first.
    pub(super) fn rank(&mut self, wanted: Bits<W>, moves: Bits<W>, sorted: usize) {
        let (masks, survey) = (&self.prover.masks, &mut self.survey);
        let (monotone, order) =
            (masks.is_monotone(), if masks.layout.rule.misere { 0 } else { u64::MAX });
        survey.find_worths(masks);
        self.ranking.clear();
        for cell in (if monotone { wanted & !survey.dead } else { wanted }).cells() {
            if !(monotone && survey.is_dominated(masks, moves, cell)) {
                self.ranking.push((survey.worth(cell) ^ order) << CELL_BITS | cell as u64);
            }
        }
        match sorted < self.ranking.len() {
            true => self.ranking.select_nth_unstable(sorted).0.sort_unstable(),
            false => self.ranking.sort_unstable(),
        }
        self.moves.extend(self.ranking.iter().map(|entry| (entry % (1 << CELL_BITS)) as Cell));
    }

    /// An entry has a bit for success, and above it 1 more than the cell of the move, if there is one.
    pub(super) fn record(&self, mover: usize, key: Option<Key<W>>, settled: Settled, nodes: u64) {
        if let Some(Key(marks, map)) = key {
            let data =
                settled.1.map_or(0, |cell| map.image(cell) as u64 + 1) << 1 | u64::from(settled.0);
            self.prover.tables[mover].update(marks.as_flattened(), nodes, |_| data);
        }
    }

    #[inline]
    pub(super) fn recall(&self, mover: usize, Key(marks, map): &Key<W>) -> Option<Settled> {
        let data = self.prover.tables[mover].get(marks.as_flattened())? as usize;
        let cell = (data >> 1).checked_sub(1).filter(|_| data & 1 == 1);
        Some((data & 1 == 1, cell.map(|cell| map.source(cell))))
    }

    /// The moves that do not lose at once, unless the position is settled. None of them ends the game
    /// with a line.
    pub(super) fn sensible_moves(&self, node: &Node<W>) -> Result<Bits<W>, Settled> {
        let (misere, mover) = (self.prover.masks.layout.rule.misere, node.mover);
        let [own, theirs] = [mover, 1 - mover].map(|s| self.survey.completing[s] & node.playable);
        let moves = match misere {
            true => node.playable & !own,
            false if own.any() => return Err((true, own.first())),
            false if theirs.len() > 1 => return Err((false, theirs.first())),
            false if theirs.any() => theirs,
            false => node.playable,
        };
        let moves = if misere {
            moves
        } else {
            self.prover.masks.not_under(moves, self.survey.completing[1 - mover])
        };
        let line_maker = if misere { DEFENDER } else { ATTACKER };
        if self.survey.weight[line_maker] == 0 {
            Err((mover == DEFENDER, moves.first()))
        } else if moves.any() {
            Ok(moves)
        } else {
            Err((false, None))
        }
    }

    fn shortcut(
        &mut self,
        node: &Node<W>,
        is_root: bool,
        allowance: &mut Allowance,
    ) -> Attempt<Option<Settled>> {
        // A bound names no move, and the root needs one.
        if !(is_root && node.mover == DEFENDER)
            && threats::apply_to(self.prover.masks.layout.rule)
            && self.survey.weight[ATTACKER] < MAX_BLOCKABLE_WEIGHT
            && self.blocker.can_block_all(
                self.survey.attacks(&self.prover.masks, node),
                node.mover == ATTACKER,
            )
        {
            return Ok(Some((node.mover == DEFENDER, None)));
        }
        let wins = self.survey.threatening[node.mover].any()
            && self.forces(node, node.mover, allowance)?;
        Ok(wins.then(|| (true, self.sequences.search.moves.first().copied())))
    }

    /// If the attacker would have a forcing win after a pass, only the moves that touch it can help,
    /// and the win that refutes one of those rules out others in the same way.
    fn drop_failing_defences(
        &mut self,
        node: &Node<W>,
        first: usize,
        mut candidates: Bits<W>,
        allowance: &mut Allowance,
    ) -> Attempt<()> {
        for index in first..self.moves.len() {
            let cell = self.moves[index];
            if candidates.has(cell)
                && self.forces(&self.prover.masks.after(*node, cell), ATTACKER, allowance)?
            {
                candidates &= self.defences(node) & !Bits::only(cell);
            }
        }
        let mut index = 0;
        self.moves.retain(|&cell| {
            index += 1;
            index <= first || candidates.has(cell)
        });
        Ok(())
    }

    pub(super) fn defences(&mut self, node: &Node<W>) -> Bits<W> {
        self.load(node);
        let mut cells = Bits::NONE;
        self.sequences.search.defences(&mut self.sequences.board, |cell| cells |= Bits::only(cell));
        cells
    }

    pub(super) fn forces(
        &mut self,
        node: &Node<W>,
        side: usize,
        allowance: &mut Allowance,
    ) -> Attempt<bool> {
        self.load(node);
        let limits = Limits { threats: THREATS, jumps: self.jumps };
        Ok(self.sequences.find(side, limits, NODES_PER_SEQUENCE, allowance)? == Found::Win)
    }

    fn load(&mut self, node: &Node<W>) {
        let (board, old) = (&mut self.sequences.board, self.loaded);
        let changed = (old[0] ^ node.marks[0]) | (old[1] ^ node.marks[1]);
        (changed & (old[0] | old[1])).cells().for_each(|cell| board.remove(cell));
        for (side, marks) in node.marks.into_iter().enumerate() {
            (changed & marks).cells().for_each(|cell| board.place(cell, side));
        }
        self.loaded = node.marks;
    }
}
