//! Every line against the bot with one seed, a move deeper at a time, so that the first loss is a shortest one.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use noughts_core::{BotObserver, Error, Result, SEARCH_STACK};

use super::asker::{Asker, Growth};
use super::replay::Line;
use super::tree::{Grower, Tree};
use super::{Audit, Coverage, Obstacle};

const MOST_IN_A_SHARE: usize = 64;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// A level is given up after this long, if at its pace it needs several times the time that is left.
const PATIENCE: Duration = Duration::from_secs(5);
const HOPELESS_FACTOR: f64 = 4.0;

pub(super) enum Stop {
    /// It ends with the move that beat the bot, or just before the bot's forfeit.
    Lost(Line),
    /// A fresh bot did not repeat itself.
    Strayed,
    Obstacle(Obstacle),
}

pub(super) struct Sweep {
    /// `None` if every line was followed to its end.
    pub(super) stop: Option<Stop>,
    pub(super) coverage: Coverage,
    pub(super) sample: Vec<Line>,
}

pub(super) fn run(audit: &Audit, seed: u64, fresh: bool) -> Result<Sweep> {
    let mut tree = Tree::new(audit.opening, audit.seats);
    let mut grower = Grower::new(!fresh, audit.variant.game.repeats());
    let mut stop = None;
    while stop.is_none() && tree.width() > 0 {
        let _span = tracing::info_span!("sweep", seed, depth = tree.depth(), width = tree.width())
            .entered();
        let share = (tree.width() / audit.jobs / 16).clamp(1, MOST_IN_A_SHARE);
        let (taken, done, stopped) = Default::default();
        stop = Level { audit, tree: &tree, seed, fresh, share, taken, done, stopped }
            .run(&mut grower)?;
        if stop.is_none() && !grower.close_level(&mut tree) {
            stop = Some(Stop::Obstacle(Obstacle::Memory));
        }
    }
    Ok(Sweep { stop, coverage: grower.coverage, sample: grower.sample(&tree) })
}

/// The work on the tree's last level. Threads take it in shares, which are gathered in order, so
/// that the result does not depend on their number.
struct Level<'a> {
    audit: &'a Audit<'a>,
    tree: &'a Tree<'a>,
    seed: u64,
    fresh: bool,
    /// The nodes in one share.
    share: usize,
    /// Counts shares.
    taken: AtomicUsize,
    /// Counts nodes.
    done: AtomicUsize,
    stopped: AtomicBool,
}

type Share = Result<(usize, Growth)>;

impl Level<'_> {
    fn shares(&self) -> usize {
        self.tree.width().div_ceil(self.share)
    }

    fn run(&self, grower: &mut Grower) -> Result<Option<Stop>> {
        std::thread::scope(|scope| {
            let (sender, shares) = sync_channel(self.audit.jobs * 16);
            for _ in 0..self.audit.jobs.min(self.shares()) {
                let sender = sender.clone();
                let work = move || {
                    self.work(&sender).or_else(|error| sender.send(Err(error)).map_err(drop))
                };
                let spawned = std::thread::Builder::new()
                    .name("audit".into())
                    .stack_size(SEARCH_STACK)
                    .spawn_scoped(scope, work);
                spawned.map_err(|error| Error::no_thread(&error).and("Or use fewer `--jobs`."))?;
            }
            drop(sender);
            let stop = self.gather(&shares, grower);
            self.stopped.store(true, Relaxed);
            stop
        })
    }

    fn work(&self, sender: &SyncSender<Share>) -> Result<()> {
        let mut asker = Asker::new(self.audit, self.seed, self.fresh, self)?;
        loop {
            let number = self.taken.fetch_add(1, Relaxed);
            if number >= self.shares() || self.cancelled() {
                return Ok(());
            }
            let nodes = number * self.share..self.tree.width().min((number + 1) * self.share);
            let growth = asker.grow(self.tree, nodes, || _ = self.done.fetch_add(1, Relaxed))?;
            let is_last = growth.stop.is_some();
            if sender.send(Ok((number, growth))).is_err() || is_last {
                return Ok(());
            }
        }
    }

    fn gather(&self, shares: &Receiver<Share>, grower: &mut Grower) -> Result<Option<Stop>> {
        let (started, mut early) = (Instant::now(), BTreeMap::new());
        let mut gathered = 0;
        while gathered < self.shares() {
            (self.audit.progress)(self.seed, &grower.coverage);
            if self.is_hopeless(started.elapsed()) {
                self.stopped.store(true, Relaxed);
            }
            match shares.recv_timeout(PROGRESS_INTERVAL) {
                Ok(share) => {
                    let (number, growth) = share?;
                    grower.coverage.positions += growth.asked;
                    early.insert(number, growth);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            while let Some(Growth { steps, stop, .. }) = early.remove(&gathered) {
                steps.iter().for_each(|step| grower.add(self.tree, step));
                match stop {
                    None => gathered += 1,
                    // The threads are all stopping, and a later share may yet hold a loss.
                    Some(Stop::Obstacle(_)) => {}
                    Some(stop) => return Ok(Some(stop)),
                }
            }
        }
        let loss = early
            .into_values()
            .find_map(|growth| growth.stop.filter(|stop| matches!(stop, Stop::Lost(_))));
        Ok(loss.or((gathered < self.shares()).then_some(Stop::Obstacle(Obstacle::Time))))
    }

    fn is_hopeless(&self, elapsed: Duration) -> bool {
        let done = self.done.load(Relaxed);
        let needed = elapsed.as_secs_f64() * (self.tree.width() - done) as f64 / done as f64;
        let left = self.audit.deadline.saturating_duration_since(Instant::now());
        elapsed > PATIENCE && done >= 10 && needed > left.as_secs_f64() * HOPELESS_FACTOR
    }
}

impl BotObserver for Level<'_> {
    fn cancelled(&self) -> bool {
        self.stopped.load(Relaxed) || self.audit.is_out_of_time()
    }
}
