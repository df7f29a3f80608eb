//! A part of a search's budget.

use noughts_sdk::{Search, Supervisor};

/// A fraction of the time that a search has left and of its nodes. Progress is not passed on: the
/// caller adds the nodes of each answer to its own count.
pub struct Share<'a> {
    whole: Search<'a>,
    fraction: f64,
    /// The seconds that are left for the whole search when this part is over.
    reserve: f64,
}

impl<'a> Share<'a> {
    pub fn of(search: &Search<'a>, fraction: f64) -> Self {
        let seconds = search.time_left();
        let reserve = if seconds.is_finite() { seconds * (1.0 - fraction) } else { 0.0 };
        Self { whole: *search, fraction, reserve }
    }

    /// It has all the memory and threads of the whole.
    pub fn search(&self) -> Search<'_> {
        let nodes = self.whole.nodes.map(|nodes| (nodes as f64 * self.fraction) as u64);
        Search { nodes, supervisor: self, ..self.whole }
    }
}

impl Supervisor for Share<'_> {
    fn time_left(&self) -> f64 {
        self.whole.time_left() - self.reserve
    }
}
