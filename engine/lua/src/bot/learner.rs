//! The calls that only a bot that is learning gets. No other kind of plugin has a memory, so they
//! are not part of the plugin interface.

use std::rc::Rc;

use noughts_sdk::{Move, Result, Search, Seats};

use super::memory::Link;
use super::player::Player;

/// The script behind the first thinker of a plugin from [`super::learner`].
pub struct Learner(pub(super) Rc<Player>);

impl Learner {
    /// Runs `call`, which runs the script, with the memory as the other seats have left it. If it
    /// succeeds, the script's changes are copied to the memory, but not committed.
    pub fn learn<T, E: From<noughts_sdk::Fault>>(
        &self,
        call: impl FnOnce() -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        Link::refresh(&self.0.sandbox.vm)?;
        let result = call()?;
        Link::store(&self.0.sandbox.vm)?;
        Ok(result)
    }

    /// Calls the script's `finish`, if it has one. The game may have ended before its rules say so.
    pub fn finish(&self, history: &[Move], winners: Seats, search: &Search) -> Result<()> {
        self.0.finish(history, winners, search)
    }
}
