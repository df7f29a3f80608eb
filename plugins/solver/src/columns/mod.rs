//! Solves a flat board with gravity and no other option, of up to 128 bits.

mod adviser;
mod goal;
mod memo;

use goal::{Goal, Score, Value, score_of_win};
use memo::{Memo, Packed, Wide};
use noughts_kernels::Layout;
use noughts_kernels::stacks::{FollowUp, MAX_COLUMNS, Stacks, Word, bits_needed};
use noughts_sdk::{Move, Position, Proof, Result};

use crate::budget::{Allowance, Attempt, Budget};
use crate::layout::claims;
use crate::lengths::{Question, Reply, Timed};
use crate::proof::Adviser;
use crate::solver::{Engine, Proved};
use crate::table::hash;

/// With fewer free cells than this, a position is not worth sharing out among threads.
const SHARED_ABOVE: u32 = 18;

/// Boxes the search that suits a layout, with these goals for a narrow word and for a wide one.
macro_rules! search_for {
    ($layout:ident, $memory:ident, $narrow:ty, $wide:ty) => {{
        let (columns, rows) = $layout.shape.board();
        let (size, bits) = (
            (columns as u32, rows as u32),
            bits_needed(&$layout.shape, $layout.rule, $layout.open_cells())?,
        );
        Some(match (bits, $layout.rule.length) {
            (..=64, 4) => Box::new(Columns::<u64, Packed<$narrow>, 4>::new(size, $memory)),
            (..=64, 5) => Box::new(Columns::<u64, Packed<$narrow>, 5>::new(size, $memory)),
            (..=128, 4) => Box::new(Columns::<u128, Wide<$wide>, 4>::new(size, $memory)),
            (..=128, 5) => Box::new(Columns::<u128, Wide<$wide>, 5>::new(size, $memory)),
            _ => return None,
        })
    }};
}

/// `None` if the game is not of this kind.
pub(crate) fn engine(layout: &Layout, memory: usize) -> Option<Box<dyn Engine>> {
    search_for!(layout, memory, Value, Value)
}

/// As [`engine`]. A narrow word has at most 60 cells, so its scores fit in six bits.
pub(crate) fn timed(layout: &Layout, memory: usize) -> Option<Box<dyn Timed>> {
    search_for!(layout, memory, Score<6>, Score<8>)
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

impl<B: Word, M: Memo<B, Answers = Value>, const LENGTH: u32> Engine for Columns<B, M, LENGTH> {
    fn attempt(
        &mut self,
        position: &Position,
        budget: &Budget,
        nodes: u64,
    ) -> Result<Option<Proved>> {
        self.run(position, budget, nodes, |this, root, allowance| {
            let moves = this.board.sensible_moves(root.taken, root.threats);
            if let Some(wins) = this.wins(root) {
                return Ok((Proof::Win, wins));
            }
            for (goal, proof) in [(Value::Win, Proof::Win), (Value::Draw, Proof::Draw)] {
                if let Some(mv) = this.find_move(root, moves, goal, allowance)? {
                    return Ok((proof, mv));
                }
            }
            Ok((Proof::Loss, this.slowest_losses(root)))
        })
    }

    fn adviser(&mut self, must_win: bool) -> Box<dyn Adviser + '_> {
        Box::new(adviser::Advice {
            search: self,
            goal: if must_win { Value::Win } else { Value::Draw },
        })
    }
}

impl<B: Word, M: Memo<B, Answers = Score<FIELD>>, const LENGTH: u32, const FIELD: u32> Timed
    for Columns<B, M, LENGTH>
{
    fn reaches_the_end(&self) -> bool {
        true
    }

    fn answer(
        &mut self,
        position: &Position,
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Reply>> {
        let is_movers = position.turn() == Some(question.seat);
        self.run(position, budget, u64::MAX, |this, root, allowance| {
            if let Some(wins) = this.wins(root) {
                return Ok((is_movers, wins));
            }
            let free = (this.board.cells ^ root.taken).count();
            let earlier = (2 * (question.moves - 1) + usize::from(!is_movers)).min(free as usize);
            let win = Score(score_of_win(free - earlier as u32).max(1));
            let goal = if is_movers { win } else { win.for_opponent() };
            let moves = this.board.sensible_moves(root.taken, root.threats);
            let found = match goal.by_time(free, moves.any()) {
                Some(reached) => reached.then(|| this.slowest_losses(root)),
                None => this.find_move(root, moves, goal, allowance)?,
            };
            Ok((found.is_some() == is_movers, found.unwrap_or_else(|| this.slowest_losses(root))))
        })
    }
}

impl<B: Word, M: Memo<B, Answers: Goal>, const LENGTH: u32> Columns<B, M, LENGTH> {
    fn new((columns, rows): (u32, u32), memory: usize) -> Self {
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

    /// `work` gives its answer, and some moves that show it.
    fn run<T: Send>(
        &mut self,
        position: &Position,
        budget: &Budget,
        mut nodes: u64,
        work: impl Fn(&Self, &Node<B>, &mut Allowance) -> Attempt<(T, B)> + Sync,
    ) -> Result<Option<(T, Move)>> {
        let root = self.root(position);
        while nodes > 0 && !budget.is_spent() {
            let (before, room) = (budget.spent(), self.memo.make_room(self.nodes, &budget.search));
            let found = budget.race(nodes.min(room), |allowance| {
                allowance.take_node()?;
                work(self, &root, allowance)
            })?;
            self.nodes += budget.spent() - before;
            nodes = nodes.saturating_sub(budget.spent() - before);
            if let Some((answer, moves)) = found {
                return Ok(Some((answer, self.board.cell_of(moves) as Move)));
            }
        }
        Ok(None)
    }

    fn root(&self, position: &Position) -> Node<B> {
        let (board, mut marks) = (&self.board, [B::NONE; 2]);
        for (cell, side) in claims(position) {
            marks[side] = marks[side] | board.bit_of(cell);
        }
        let ([mover, other], taken) = (marks, marks[0] | marks[1]);
        Node {
            mover,
            taken,
            own_threats: board.completing(mover, taken),
            threats: board.completing(other, taken),
            mirror_mover: board.mirrored(mover),
            mirror_taken: board.mirrored(taken),
        }
    }

    fn wins(&self, root: &Node<B>) -> Option<B> {
        Some(root.own_threats & self.board.playable(root.taken)).filter(|wins| wins.any())
    }

    /// As far as shows with no search.
    fn slowest_losses(&self, root: &Node<B>) -> B {
        let playable = self.board.playable(root.taken);
        let moves = self.board.sensible_moves(root.taken, root.threats);
        [moves, root.threats & playable].into_iter().find(|moves| moves.any()).unwrap_or(playable)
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
    fn obvious_result(&self, node: &Node<B>, moves: B, goal: M::Answers) -> Option<bool> {
        if let Some(reached) = goal.by_time((self.board.cells ^ node.taken).count(), moves.any()) {
            return Some(reached);
        }
        let winner_blocked_by = if goal.is_win() { node.mover ^ node.taken } else { node.mover };
        if !self.board.has_room(winner_blocked_by) {
            return Some(!goal.is_win());
        }
        if (node.threats & moves).any() {
            return None;
        }
        match self.board.follow_up(node.mover, node.taken, node.threats) {
            FollowUp::Win if !goal.is_timed() => Some(false),
            FollowUp::Win | FollowUp::Draw if goal.is_win() => Some(false),
            _ => None,
        }
    }

    /// The first of `moves` that is shown to reach the goal.
    fn find_move(
        &self,
        node: &Node<B>,
        mut moves: B,
        goal: M::Answers,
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
