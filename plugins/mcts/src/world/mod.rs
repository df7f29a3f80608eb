//! The game as a tree search walks it: down from the root to an evaluation.

mod falling;
mod guided;
mod plain;
mod states;

pub(crate) use falling::Falling;
pub(crate) use guided::Guided;
use noughts_sdk::{Meter, Move, Result, Rng, Seat, Seats, Standing};
pub(crate) use plain::{Direct, Tracked};

use crate::tree::{Ending, Node};

pub(crate) enum Status {
    Turn(Seat),
    Certain(Ending),
}

impl From<Standing> for Status {
    #[inline]
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Turn(seat) => Self::Turn(seat),
            Standing::Over(winners) => Self::Certain(Ending { winners, moves: 0 }),
        }
    }
}

/// The reward of one simulation for each seat, from 0 for a loss to 1 for a win.
#[derive(Clone, Copy)]
pub(crate) struct Rewards {
    winners: Seats,
    /// For the other seats, and for `winners`.
    amounts: [f32; 2],
}

impl Rewards {
    /// `chances` are those of `seats`, from 0 to 1, and any other seat has the rest.
    #[inline]
    pub(crate) fn against_one(seats: Seats, chances: f32) -> Self {
        Self { winners: seats, amounts: [1.0 - chances, chances] }
    }

    #[inline]
    pub(crate) fn of(self, seat: Seat) -> f32 {
        self.amounts[usize::from(self.winners.contains(seat))]
    }
}

impl From<Seats> for Rewards {
    #[inline]
    fn from(winners: Seats) -> Self {
        Self { winners, amounts: [0.5 * f32::from(winners.is_empty()), 1.0] }
    }
}

pub(crate) trait World {
    /// Whether it has [`World::plan`].
    const PLANS: bool = false;

    /// Goes to the last node of a path that starts at the root.
    fn go_to(&mut self, nodes: &[Node], path: &[usize]) -> Result<()>;

    fn play(&mut self, mv: Move) -> Result<()>;

    /// Plays the move to each node of a path.
    #[inline]
    fn play_all(&mut self, nodes: &[Node], path: &[usize]) -> Result<()> {
        path.iter().try_for_each(|&at| self.play(nodes[at].mv))
    }

    fn status(&mut self) -> Result<Status>;

    /// Whether a node should gain a child before its present ones are visited again.
    #[inline]
    fn widens(&self, node: &Node) -> bool {
        !node.has_every_child()
    }

    /// A move that none of `tried` has, and how many moves need trying in all. `order` is random,
    /// and the same each time for a node.
    fn untried(&mut self, tried: &[Node], order: u64) -> Result<(Move, usize)>;

    /// Right after [`World::untried`]: gives these nodes the moves that would come next.
    fn plan(&self, _later: &mut [Node]) {}

    /// Judges an unfinished position, unless time runs out.
    fn evaluate(&mut self, rng: &mut Rng, meter: &mut Meter) -> Result<Option<Rewards>>;
}
