//! Solves a flat board with gravity and no other option, of up to 128 bits.

mod memo;

use memo::{Memo, Packed};
use noughts_kernels::Layout;
use noughts_kernels::stacks::{FollowUp, MAX_COLUMNS, Stacks, Word, bits_needed};
use noughts_sdk::{Move, Position, Proof, Result};

use crate::budget::{Allowance, Attempt, Budget};
use crate::layout::claims;
use crate::solver::{Engine, Proved};
use crate::table::{Table, hash};

/// With fewer free cells than this, a position is not worth sharing out among threads.
const SHARED_ABOVE: u32 = 18;

/// `None` if the game is not of this kind.
pub(crate) fn engine(layout: &Layout, memory: usize) -> Option<Box<dyn Engine>> {
    let (columns, rows) = layout.shape.board();
    let (columns, rows) = (columns as u32, rows as u32);
    Some(
        match (bits_needed(&layout.shape, layout.rule, layout.open_cells())?, layout.rule.length) {
            (..=64, 4) => Box::new(Columns::<u64, Packed, 4>::new(columns, rows, memory)),
            (..=64, 5) => Box::new(Columns::<u64, Packed, 5>::new(columns, rows, memory)),
            (..=128, 4) => Box::new(Columns::<u128, Table, 4>::new(columns, rows, memory)),
            (..=128, 5) => Box::new(Columns::<u128, Table, 5>::new(columns, rows, memory)),
            _ => return None,
        },
    )
}

/// What the mover is asked to get. Each value is the bit that says that it can; the next says not.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Win = 1,
    Draw = 4,
}

impl Goal {
    /// What the other seat needs in order to stop it.
    fn for_opponent(self) -> Self {
        if self == Self::Win { Self::Draw } else { Self::Win }
    }

    fn to_bits(self, reached: bool) -> u8 {
        match (self, reached) {
            (Self::Win, true) => 1 | 4,
            (Self::Win, false) => 2,
            (Self::Draw, true) => 4,
            (Self::Draw, false) => 2 | 8,
        }
    }

    fn stored(self, known: u8) -> Option<bool> {
        (known & (3 * self as u8) != 0).then_some(known & self as u8 != 0)
    }
}

/// The mover cannot win at once.
#[derive(Clone, Copy)]
struct Node<B> {
    mover: B,
    taken: B,
    /// The free cells that would complete a line: for the mover, and for the other seat.
    own_threats: B,
    threats: B,
    /// The same position, mirrored.
    mirror_mover: B,
    mirror_taken: B,
}

struct Columns<B, M, const LENGTH: u32> {
    board: Stacks<B, LENGTH>,
    memo: M,
    /// For each bit, the number of lines through its cell, and the bit of its mirror image.
    centrality: [u8; 128],
    mirror: [u8; 128],
    nodes: u64,
}

impl<B: Word, M: Memo<B>, const LENGTH: u32> Engine for Columns<B, M, LENGTH> {
    fn attempt(
        &mut self,
        position: &Position,
        budget: &Budget,
        mut nodes: u64,
    ) -> Result<Option<Proved>> {
        let mut marks = [B::NONE; 2];
        for (cell, side) in claims(position) {
            marks[side] = marks[side] | self.board.bit_of(cell);
        }
        while nodes > 0 && !budget.is_spent() {
            let (before, room) = (budget.spent(), self.memo.make_room(self.nodes, &budget.search));
            let proved = budget.race(nodes.min(room), |allowance| self.prove(marks, allowance))?;
            self.nodes += budget.spent() - before;
            nodes = nodes.saturating_sub(budget.spent() - before);
            if let Some((proof, moves)) = proved {
                return Ok(Some((proof, self.board.cell_of(moves) as Move)));
            }
        }
        Ok(None)
    }
}

impl<B: Word, M: Memo<B>, const LENGTH: u32> Columns<B, M, LENGTH> {
    fn new(columns: u32, rows: u32, memory: usize) -> Self {
        let board = Stacks::<B, LENGTH>::new(columns, rows);
        let (mut centrality, mut mirror) = ([0; 128], [0; 128]);
        let bits = columns * (rows + 1);
        for index in 0..bits {
            mirror[index as usize] = board.mirrored(B::bit(index)).lowest_index() as u8;
            for step in [1, rows, rows + 1, rows + 2] {
                let line = (0..LENGTH).map(|along| index + along * step);
                if line.clone().all(|bit| bit < bits && (board.cells & B::bit(bit)).any()) {
                    line.for_each(|bit| centrality[bit as usize] += 1);
                }
            }
        }
        Self { board, memo: M::new(memory), centrality, mirror, nodes: 0 }
    }

    /// The value, and some moves that keep it.
    fn prove(&self, [mover, other]: [B; 2], allowance: &mut Allowance) -> Attempt<(Proof, B)> {
        allowance.take_node()?;
        let (board, taken) = (&self.board, mover | other);
        let root = Node {
            mover,
            taken,
            own_threats: board.completing(mover, taken),
            threats: board.completing(other, taken),
            mirror_mover: board.mirrored(mover),
            mirror_taken: board.mirrored(taken),
        };
        let (playable, moves) = (board.playable(taken), board.sensible_moves(taken, root.threats));
        if (root.own_threats & playable).any() {
            return Ok((Proof::Win, root.own_threats & playable));
        }
        for (goal, proof) in [(Goal::Win, Proof::Win), (Goal::Draw, Proof::Draw)] {
            if let Some(mv) = self.find_move(&root, moves, goal, allowance)? {
                return Ok((proof, mv));
            }
        }
        let longest = [moves, root.threats & playable].into_iter().find(|moves| moves.any());
        Ok((Proof::Loss, longest.unwrap_or(playable)))
    }

    #[inline(always)]
    fn after(&self, node: &Node<B>, mv: B) -> Node<B> {
        let taken = node.taken | mv;
        Node {
            mover: node.mover ^ node.taken,
            taken,
            own_threats: node.threats & !mv,
            threats: self.board.completing(node.mover | mv, taken),
            mirror_mover: node.mirror_mover ^ node.mirror_taken,
            mirror_taken: node.mirror_taken
                | B::bit(self.mirror[mv.lowest_index() as usize % 128].into()),
        }
    }

    /// In each column the sum is the mover's marks plus a run of ones, which no other column makes.
    #[inline(always)]
    fn key(node: &Node<B>) -> B {
        (node.mover + node.taken).min(node.mirror_mover + node.mirror_taken)
    }

    /// Whether the mover can reach the goal, where that shows with no search.
    #[inline(always)]
    fn obvious_result(&self, node: &Node<B>, moves: B, goal: Goal) -> Option<bool> {
        if !moves.any() {
            return Some(goal == Goal::Draw && node.taken == self.board.cells);
        }
        let winner_blocked_by =
            if goal == Goal::Win { node.mover ^ node.taken } else { node.mover };
        if !self.board.has_room(winner_blocked_by) {
            return Some(goal == Goal::Draw);
        }
        if (node.threats & moves).any() {
            return None;
        }
        match self.board.follow_up(node.mover, node.taken, node.threats) {
            FollowUp::Win => Some(false),
            FollowUp::Draw if goal == Goal::Win => Some(false),
            _ => None,
        }
    }

    /// The first of `moves` that is shown to reach the goal.
    fn find_move(
        &self,
        node: &Node<B>,
        mut moves: B,
        goal: Goal,
        allowance: &mut Allowance,
    ) -> Attempt<Option<B>> {
        let mut children = 0;
        let mut nodes = [(*node, B::NONE); MAX_COLUMNS];
        let mut order = [0u32; 2 * MAX_COLUMNS];
        while moves.any() {
            let mv = moves ^ moves.without_lowest();
            moves = moves ^ mv;
            let child = self.after(node, mv);
            let replies = self.board.sensible_moves(child.taken, child.threats);
            match self.obvious_result(&child, replies, goal.for_opponent()) {
                Some(false) => return Ok(Some(mv)),
                Some(true) => continue,
                None => {}
            }
            order[children] = self.priority(node, &child, mv) << 8 | children as u32;
            nodes[children] = (child, replies);
            children += 1;
        }
        // All the look-ups come together, so that they wait for memory together.
        let mut known = [0; MAX_COLUMNS];
        for index in 0..children {
            known[index] = self.memo.get(Self::key(&nodes[index].0));
        }
        let mut count = 0;
        for index in 0..children {
            match goal.for_opponent().stored(known[index]) {
                Some(false) => return Ok(Some(nodes[index].0.taken ^ node.taken)),
                Some(true) => {}
                None => {
                    let (entry, mut place) = (order[index], count);
                    while place > 0 && order[place - 1] < entry {
                        order[place] = order[place - 1];
                        place -= 1;
                    }
                    order[place] = entry;
                    count += 1;
                }
            }
        }

        let shared =
            allowance.is_parallel() && (self.board.cells ^ node.taken).count() > SHARED_ABOVE;
        let (mut index, mut end) = (0, count);
        while index < end {
            let (child, replies) = &nodes[order[index] as usize % MAX_COLUMNS];
            let (key, may_wait) = (Self::key(child), index > 0 && index < count);
            let name = || hash(&[key.into() as u64, (key.into() >> 64) as u64]);
            index += 1;
            let claim = shared.then(|| allowance.claim(may_wait, name));
            if let Some(None) = claim {
                order[end] = order[index - 1];
                end += 1;
                continue;
            }
            let stored =
                if index > 1 { goal.for_opponent().stored(self.memo.get(key)) } else { None };
            let stopped = match stored {
                Some(stopped) => stopped,
                None => {
                    let before = allowance.nodes();
                    allowance.take_node()?;
                    let stopped =
                        self.find_move(child, *replies, goal.for_opponent(), allowance)?.is_some();
                    self.memo.add(
                        key,
                        goal.for_opponent().to_bits(stopped),
                        allowance.nodes() - before,
                    );
                    stopped
                }
            };
            if !stopped {
                return Ok(Some(child.taken ^ node.taken));
            }
        }
        Ok(None)
    }

    /// How likely a move is to be best.
    #[inline(always)]
    fn priority(&self, node: &Node<B>, child: &Node<B>, mv: B) -> u32 {
        // A winning cell just above one of the other seat's will never be reached.
        let useful = child.threats & !(node.threats << 1);
        let well_placed =
            useful & !self.board.playable(child.taken) & self.board.parity_of(node.taken);
        10 * useful.count()
            + 8 * well_placed.count()
            + u32::from(self.centrality[mv.lowest_index() as usize % 128])
    }
}
