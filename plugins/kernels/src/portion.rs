//! A part of a search's budget, for a strategy that works in stages or on several threads.

use noughts_sdk::{Report, Rng, Search, Supervisor};

/// It passes on reports with the nodes of the earlier stages added, or else drops them.
pub struct Portion<'a> {
    whole: Search<'a>,
    nodes: Option<u64>,
    /// Seconds that are kept for later stages.
    reserve: f64,
    spent: Option<u64>,
}

impl<'a> Portion<'a> {
    /// A first stage, with this share of the nodes and the time. It reports nothing.
    pub fn of(whole: &Search<'a>, share: f64) -> Self {
        let seconds = whole.time_left();
        Self {
            whole: *whole,
            nodes: whole.nodes.map(|nodes| (nodes as f64 * share) as u64),
            reserve: if seconds.is_finite() { seconds.max(0.0) * (1.0 - share) } else { 0.0 },
            spent: None,
        }
    }

    /// The last stage, after the others have spent some nodes.
    pub fn rest(whole: &Search<'a>, spent: u64) -> Self {
        let nodes = whole.nodes.map(|nodes| nodes.saturating_sub(spent));
        Self { whole: *whole, nodes, reserve: 0.0, spent: Some(spent) }
    }

    /// Stops this many seconds early.
    pub fn leaving(self, seconds: f64) -> Self {
        Self { reserve: self.reserve + seconds.max(0.0), ..self }
    }

    pub fn search(&self) -> Search<'_> {
        Search { nodes: self.nodes, supervisor: self, ..self.whole }
    }
}

impl Supervisor for Portion<'_> {
    fn time_left(&self) -> f64 {
        self.whole.time_left() - self.reserve
    }

    fn report(&self, report: Report) {
        if let Some(spent) = self.spent {
            self.whole.report(Report { nodes: report.nodes + spent, ..report });
        }
    }

    fn print(&self, text: &str) {
        self.whole.print(text);
    }
}

/// One thread's part of the budget.
pub fn share_of<'a>(search: &Search<'a>, thread: usize, threads: usize) -> Search<'a> {
    let (thread, count) = (thread as u64, threads as u64);
    Search {
        seed: Rng::derived(search.seed, thread).next_u64(),
        nodes: search.nodes.map(|nodes| nodes / count + u64::from(thread < nodes % count)),
        threads: 1,
        memory: search.memory / threads,
        supervisor: search.supervisor,
    }
}
