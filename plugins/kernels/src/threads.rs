//! Runs the threads of a search.

use std::thread::{Builder, scope};

use noughts_sdk::Search;

/// How many threads a search may have: at least one, and no more than its nodes.
pub fn threads_of(search: &Search) -> usize {
    (search.threads as u64).min(search.nodes.unwrap_or(u64::MAX)).max(1) as usize
}

/// Runs `own` on this thread, and each helper on another, for as many as the system will start.
/// Gives the result of `own`, and those of the helpers that ran.
pub fn with_helpers<T, H: Send>(
    helpers: impl Iterator<Item = impl FnOnce() -> H + Send>,
    own: impl FnOnce() -> T,
) -> (T, Vec<H>) {
    scope(|scope| {
        let helpers: Vec<_> =
            helpers.map_while(|work| Builder::new().spawn_scoped(scope, work).ok()).collect();
        let own = own();
        let results = helpers.into_iter().map(|helper| helper.join());
        (
            own,
            results.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect(),
        )
    })
}
