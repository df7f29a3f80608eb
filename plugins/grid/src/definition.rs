//! One game, as its options define it.

use noughts_sdk::Restrictions;

use crate::counting::LineCounter;
use crate::geometry::Geometry;
use crate::renju::Renju;
use crate::turns::Turns;

pub(crate) struct Definition {
    pub(crate) geometry: Geometry,
    pub(crate) turns: Turns,
    pub(crate) goal: Goal,
    /// The most marks that a seat may have. `None` also if no seat could get more.
    pub(crate) keep: Option<usize>,
    pub(crate) renju: Option<Renju>,
}

pub(crate) enum Goal {
    FirstLine,
    MakerBreaker,
    MostLines(Box<LineCounter>),
}

impl Definition {
    /// Whether it is the game that `positional/1` promises, for which searches have shortcuts.
    pub(crate) fn is_positional(&self) -> bool {
        self.restrictions() == Some(Restrictions::default())
    }

    /// What that promise would need beside it, if anything can make it true.
    pub(crate) fn restrictions(&self) -> Option<Restrictions> {
        let mut restrictions = Restrictions::default();
        (restrictions.caro, restrictions.renju) = (self.geometry.caro, self.renju.is_some());
        let is_usual = matches!(self.goal, Goal::FirstLine)
            && self.turns.places_one()
            && !self.turns.has_swap
            && self.keep.is_none();
        is_usual.then_some(restrictions)
    }
}
