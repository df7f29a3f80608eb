//! The nodes and time of one call, shared among its attempts and their threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use noughts_kernels::with_helpers;
use noughts_sdk::{Fault, Meter, Report, Result, Search};

/// Why a search stopped with no answer.
pub(crate) enum Halt {
    OutOfBudget,
    Fault(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub(crate) type Attempt<T> = std::result::Result<T, Halt>;

/// Turns a spent budget into `None`.
pub(crate) fn finished<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(answer) => Ok(Some(answer)),
        Err(Halt::OutOfBudget) => Ok(None),
        Err(Halt::Fault(fault)) => Err(fault),
    }
}

const CLAIMS: usize = 1 << 12;

pub(crate) struct Budget<'a> {
    pub(crate) search: Search<'a>,
    spent: AtomicU64,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(search: &Search<'a>) -> Self {
        Self { search: *search, spent: AtomicU64::new(0) }
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub(crate) fn nodes_left(&self) -> u64 {
        self.search.nodes.unwrap_or(u64::MAX).saturating_sub(self.spent())
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.nodes_left() == 0 || self.search.time_left() <= 0.0
    }

    pub(crate) fn report(&self) {
        self.search.report(Report { nodes: self.spent(), ..Report::default() });
    }

    /// Runs `work` on this thread, with at most `nodes`.
    pub(crate) fn alone<T>(
        &self,
        nodes: u64,
        work: impl FnOnce(&mut Allowance) -> Attempt<T>,
    ) -> Result<Option<T>> {
        let stop = AtomicBool::new(false);
        finished(work(&mut self.allowance((0, 1), nodes.min(self.nodes_left()), &stop, &[])))
    }

    /// As [`Budget::alone`], with all the nodes that are left.
    pub(crate) fn on_this_thread<T>(
        &self,
        work: impl FnOnce(&mut Allowance) -> Attempt<T>,
    ) -> Attempt<T> {
        self.alone(u64::MAX, work)?.ok_or(Halt::OutOfBudget)
    }

    /// Runs `work` on every thread, with at most `nodes` among them, until one has the answer.
    pub(crate) fn race<T: Send>(
        &self,
        nodes: u64,
        work: impl Fn(&mut Allowance) -> Attempt<T> + Sync,
    ) -> Result<Option<T>> {
        /// Fewer nodes than this are searched before a thread has started.
        const MIN_NODES_PER_THREAD: u64 = 2048;
        let nodes = nodes.min(self.nodes_left());
        let threads = (self.search.threads as u64).min(nodes / MIN_NODES_PER_THREAD).max(1);
        let stop = AtomicBool::new(false);
        let claims: Vec<_> =
            (0..if threads > 1 { CLAIMS } else { 0 }).map(|_| AtomicU32::new(0)).collect();
        let run = |thread: u64| {
            let share = nodes / threads + u64::from(thread < nodes % threads);
            let result = finished(work(&mut self.allowance(
                (thread as usize, threads as usize),
                share,
                &stop,
                &claims,
            )));
            if !matches!(result, Ok(None)) {
                stop.store(true, Relaxed);
            }
            result
        };
        let (own, others) = with_helpers((1..threads).map(|thread| move || run(thread)), || run(0));
        others.into_iter().try_fold(own?, |answer, theirs| Ok(answer.or(theirs?)))
    }

    fn allowance<'b>(
        &'b self,
        (thread, threads): (usize, usize),
        nodes: u64,
        stop: &'b AtomicBool,
        claims: &'b [AtomicU32],
    ) -> Allowance<'b> {
        let meter = Search { nodes: Some(nodes), ..self.search }.meter();
        Allowance {
            budget: self,
            meter,
            stop,
            claims,
            thread,
            threads,
            pause_at: u64::MAX,
            counted: 0,
        }
    }
}

/// One thread's part of a budget.
pub(crate) struct Allowance<'a> {
    budget: &'a Budget<'a>,
    meter: Meter<'a>,
    stop: &'a AtomicBool,
    /// The positions that threads are at work on, by hash. Empty for a thread that is alone.
    claims: &'a [AtomicU32],
    /// Threads share a table, and this number makes them search different positions.
    pub(crate) thread: usize,
    pub(crate) threads: usize,
    pause_at: u64,
    /// The nodes that the budget has been told of.
    counted: u64,
}

/// Tells other threads that a position is being searched, until it is dropped.
pub(crate) struct Claim<'a>(Option<&'a AtomicU32>);

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.inspect(|slot| slot.store(0, Relaxed));
    }
}

impl<'a> Allowance<'a> {
    const NODES_PER_REPORT: u64 = 4096;

    #[inline]
    pub(crate) fn take_node(&mut self) -> Attempt<()> {
        if self.nodes() >= self.pause_at || self.stop.load(Relaxed) || !self.meter.take_node() {
            return Err(Halt::OutOfBudget);
        }
        if self.nodes() - self.counted >= Self::NODES_PER_REPORT {
            self.report();
        }
        Ok(())
    }

    /// For work that is no node but can be long.
    #[inline]
    pub(crate) fn check_time(&mut self) -> Attempt<()> {
        if self.meter.has_time() { Ok(()) } else { Err(Halt::OutOfBudget) }
    }

    #[inline]
    pub(crate) fn nodes(&self) -> u64 {
        self.meter.nodes()
    }

    /// Runs `work` with at most `nodes` of this allowance. `None` if those were too few.
    pub(crate) fn with_limit<T>(
        &mut self,
        nodes: u64,
        work: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<Option<T>> {
        self.pause_at = self.nodes().saturating_add(nodes);
        let result = work(self);
        let paused = self.nodes() >= std::mem::replace(&mut self.pause_at, u64::MAX);
        match result {
            Err(Halt::OutOfBudget) if paused => Ok(None),
            result => result.map(Some),
        }
    }

    #[inline]
    pub(crate) fn is_parallel(&self) -> bool {
        self.threads > 1
    }

    /// `None` if another thread is in this position and it `may_wait`: it is best searched last,
    /// when its answer should be in the table.
    #[inline]
    pub(crate) fn claim(&self, may_wait: bool, hash: impl FnOnce() -> u64) -> Option<Claim<'a>> {
        if !self.is_parallel() {
            return Some(Claim(None));
        }
        let hash = hash();
        let (slot, name) = (&self.claims[(hash >> 20) as usize % CLAIMS], (hash >> 32) as u32 | 1);
        match slot.load(Relaxed) {
            0 => slot.store(name, Relaxed),
            held if held == name && may_wait => return None,
            _ => return Some(Claim(None)),
        }
        Some(Claim(Some(slot)))
    }

    #[cold]
    fn report(&mut self) {
        self.count();
        if self.thread == 0 {
            self.budget.report();
        }
    }

    fn count(&mut self) {
        self.budget.spent.fetch_add(self.nodes() - self.counted, Relaxed);
        self.counted = self.nodes();
    }
}

impl Drop for Allowance<'_> {
    fn drop(&mut self) {
        self.count();
    }
}
