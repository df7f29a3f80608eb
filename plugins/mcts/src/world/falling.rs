//! Guided MCTS for two seats on one small board with gravity, on bitboards. There the value of a
//! line depends on the order in which cells fill, so positions are judged by random games.

use noughts_kernels::stacks::{FollowUp, Stacks, Word};
use noughts_sdk::{Cell, Meter, Move, Position, Result, Rng, Seat, Seats};

use super::{Rewards, Status, World};
use crate::tree::{Ending, Node};

#[derive(Clone, Copy)]
struct Marks<B> {
    turn: Seat,
    mover: B,
    taken: B,
    /// The free cells that would complete a line: for the mover, and for the other seat.
    own_threats: B,
    threats: B,
}

pub(crate) struct Falling<B, const LENGTH: u32> {
    board: Stacks<B, LENGTH>,
    root: Marks<B>,
    now: Marks<B>,
}

impl<B: Word, const LENGTH: u32> Falling<B, LENGTH> {
    /// The mover must have no win in one.
    pub(crate) fn new(position: &Position) -> Self {
        let (columns, rows) = position.game().shape().board();
        let board = Stacks::new(columns as u32, rows as u32);
        let [mover, taken, own_threats, threats] = [B::NONE; 4];
        let now = Marks { turn: 0, mover, taken, own_threats, threats };
        let mut world = Self { board, root: now, now };
        position.history().iter().for_each(|&mv| world.put(board.bit_of(mv as Cell)));
        Self { root: world.now, ..world }
    }

    #[inline(always)]
    fn put(&mut self, bit: B) {
        let Marks { turn, mover, taken, threats, .. } = self.now;
        self.now = Marks {
            turn: 1 - turn,
            mover: mover ^ taken,
            taken: taken | bit,
            own_threats: threats & !bit,
            threats: self.board.completing(mover | bit, taken | bit),
        };
    }

    #[inline(always)]
    fn sensible_moves(&self) -> B {
        self.board.sensible_moves(self.now.taken, self.now.threats)
    }

    /// The winners, once the mover has no sensible move.
    #[inline(always)]
    fn winners_without_safe_move(&self) -> Seats {
        if self.now.taken == self.board.cells {
            Seats::NOBODY
        } else {
            Seats::only(1 - self.now.turn)
        }
    }
}

/// Any one of some bits.
#[inline(always)]
fn pick<B: Word>(mut bits: B, rng: &mut Rng) -> B {
    let skipped = rng.below(bits.count() as usize);
    (0..skipped).for_each(|_| bits = bits.without_lowest());
    bits ^ bits.without_lowest()
}

/// Only sensible moves are tried, so nobody ever has a win in one.
impl<B: Word, const LENGTH: u32> World for Falling<B, LENGTH> {
    fn go_to(&mut self, nodes: &[Node], path: &[usize]) -> Result<()> {
        self.now = self.root;
        self.play_all(nodes, &path[1..])
    }

    #[inline]
    fn play(&mut self, mv: Move) -> Result<()> {
        self.put(self.board.bit_of(mv as Cell));
        Ok(())
    }

    fn status(&mut self) -> Result<Status> {
        let Marks { turn, mover, taken, own_threats, threats } = self.now;
        let (moves, free) = (self.sensible_moves(), (self.board.cells ^ taken).count() as u16);
        let certain = |winners, moves| Ok(Status::Certain(Ending { winners, moves }));
        if (own_threats & self.board.playable(taken)).any() {
            certain(Seats::only(turn), 1)
        } else if !moves.any() {
            certain(self.winners_without_safe_move(), free.min(2))
        } else if !(threats & moves).any()
            && matches!(self.board.follow_up(mover, taken, threats), FollowUp::Win)
        {
            certain(Seats::only(1 - turn), free)
        } else {
            Ok(Status::Turn(turn))
        }
    }

    fn untried(&mut self, tried: &[Node], order: u64) -> Result<(Move, usize)> {
        // At the root every move may lose, and then a block is the most natural one.
        let (sensible, playable) = (self.sensible_moves(), self.board.playable(self.now.taken));
        let moves = [sensible, playable & self.now.threats].into_iter().find(|moves| moves.any());
        let moves = moves.unwrap_or(playable);
        let left =
            tried.iter().fold(moves, |left, child| left ^ self.board.bit_of(child.mv as Cell));
        Ok((self.board.cell_of(pick(left, &mut Rng(order))) as Move, moves.count() as usize))
    }

    /// Each seat blocks when it must, and avoids playing under a winning cell while it can.
    fn evaluate(&mut self, rng: &mut Rng, _: &mut Meter) -> Result<Option<Rewards>> {
        loop {
            let moves = self.sensible_moves();
            if !moves.any() {
                return Ok(Some(self.winners_without_safe_move().into()));
            }
            let patient = moves & !(self.now.own_threats >> 1);
            self.put(pick(if patient.any() { patient } else { moves }, rng));
        }
    }
}
