//! A strategy's budget, and its way back to the host while it thinks.

use crate::Move;

/// The host's side of a search. Any thread may call it.
pub trait Supervisor: Sync {
    /// The seconds left. It drops to zero early when the answer is wanted at once.
    fn time_left(&self) -> f64;

    /// Receives the search's progress. By default it is ignored.
    fn report(&self, _report: Report) {}

    /// Receives a line for the person watching. By default it is ignored.
    fn print(&self, _text: &str) {}
}

/// How a search is going. The last one stands for the whole search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    /// The best move so far.
    pub best: Option<Move>,
    /// The nodes used so far.
    pub nodes: u64,
    /// How many moves ahead it has looked.
    pub depth: Option<u32>,
    /// Higher is better for the mover.
    pub score: Option<f64>,
}

/// The budget for one move or one analysis, and the way to report on it.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// The only source of randomness, if games are to be repeatable.
    pub seed: u64,
    /// The most nodes that the search should use, if there is a limit.
    pub nodes: Option<u64>,
    /// The most threads that the search should use.
    pub threads: usize,
    /// The most bytes that the search should use.
    pub memory: usize,
    /// Keeps the time, and receives reports.
    pub supervisor: &'a dyn Supervisor,
}

impl<'a> Search<'a> {
    /// The seconds left. Reading the clock takes longer than a node; a [`Meter`] does it seldom.
    pub fn time_left(&self) -> f64 {
        self.supervisor.time_left()
    }

    /// Shows the search's progress. The last report stands for the whole search.
    pub fn report(&self, report: Report) {
        self.supervisor.report(report);
    }

    /// Shows a line to the person watching.
    pub fn print(&self, text: &str) {
        self.supervisor.print(text);
    }

    /// Counts one thread's nodes against the budget.
    pub fn meter(&self) -> Meter<'a> {
        Meter {
            supervisor: self.supervisor,
            budget: self.nodes.unwrap_or(u64::MAX),
            nodes: 0,
            stride: 1,
            until_check: 1,
            last_reading: f64::INFINITY,
            out_of_time: false,
        }
    }
}

/// Counts nodes and time against a budget.
///
/// It reads the clock a few times a millisecond, whether a node takes nanoseconds or milliseconds.
pub struct Meter<'a> {
    supervisor: &'a dyn Supervisor,
    budget: u64,
    nodes: u64,
    stride: u32,
    until_check: u32,
    last_reading: f64,
    out_of_time: bool,
}

impl Meter<'_> {
    /// Seconds between readings of the clock.
    const INTERVAL: f64 = 200e-6;
    /// Bounds the overrun when nodes suddenly become slower.
    const MAX_STRIDE: u32 = 256;

    /// Takes one node from the budget, or says that the nodes or the time have run out.
    #[inline]
    pub fn take_node(&mut self) -> bool {
        let granted = self.nodes < self.budget && self.has_time();
        self.nodes += u64::from(granted);
        granted
    }

    /// Whether time is left, for long work that is not a node.
    #[inline]
    pub fn has_time(&mut self) -> bool {
        self.until_check -= 1;
        if self.until_check == 0 {
            self.read_clock();
        }
        !self.out_of_time
    }

    /// How many nodes have been taken.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    #[cold]
    fn read_clock(&mut self) {
        let left = self.supervisor.time_left();
        let elapsed = self.last_reading - left;
        // With no time limit the readings are infinite, and `elapsed` is NaN.
        self.stride = if elapsed > Self::INTERVAL {
            ((f64::from(self.stride) * Self::INTERVAL / elapsed) as u32).max(1)
        } else {
            (self.stride * 2).min(Self::MAX_STRIDE)
        };
        self.until_check = self.stride;
        self.last_reading = left;
        self.out_of_time |= left <= 0.0;
    }
}
