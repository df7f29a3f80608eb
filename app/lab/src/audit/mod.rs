//! Can this bot be beaten? Tries every line of play against it, from each seat.
//!
//! A sweep asks one bot about many lines, which is right only if it answers from the position
//! alone. So games with fresh bots confirm each loss, and check a sample of the other lines.

mod allowance;
mod asker;
mod findings;
mod judge;
mod replay;
mod sweep;
mod tree;

use std::time::{Duration, Instant};

use allowance::{Allowance, THOROUGH, UNNOTICED};
pub use findings::{Coverage, Findings, Loss, Luck, Method, Obstacle, Verdict};
use judge::Judge;
use noughts_core::{BotFactory, Result, Variant};
use noughts_sdk::{Move, Plugin, Seat};
use replay::{Game, Line};
use sweep::{Stop, Sweep};

/// A game with no more lines than this is small enough for a fresh bot in each.
const FEW_LINES: u64 = 20_000;
/// For a bot whose moves vary. No further seed is begun after [`TIME_FOR_SEEDS`].
const USUAL_SEEDS: usize = 5;
const TIME_FOR_SEEDS: Duration = Duration::from_secs(30);
/// A bot is taken to repeat itself once this many fresh copies have played the same game.
const REPEATS: usize = 4;
/// For making a bot that does not repeat itself lose again.
const ATTEMPTS: usize = 50;

pub struct Audit<'a> {
    pub variant: &'a Variant,
    pub factory: &'a dyn BotFactory,
    pub name: &'a str,
    pub seats: &'a [Seat],
    /// Legal moves that leave the game unfinished.
    pub opening: &'a [Move],
    pub seed: u64,
    /// How many seeds to try on a bot whose moves depend on them, where the default will not do.
    pub seeds: Option<usize>,
    /// Assume nothing: merge no lines, and use a fresh bot for each.
    pub fresh: bool,
    pub jobs: usize,
    pub deadline: Instant,
    /// A strategy with `analyse/1`, to find the move where the bot went wrong.
    pub analyser: Option<&'a Plugin>,
    /// Told how far the sweep with a seed has got.
    pub progress: &'a (dyn Fn(u64, &Coverage) + Sync),
}

impl Audit<'_> {
    pub fn run(&self) -> Result<Findings> {
        let started = Instant::now();
        let method = if self.fresh { Method::Fresh } else { Method::Shared };
        let mut inquiry = Inquiry {
            audit: self,
            method,
            luck: Luck::Unknown,
            lost: None,
            played: Vec::new(),
            replayed: 0,
        };
        let (mut obstacle, mut coverage) = inquiry.examine(self.seed)?;
        let mut seeds = vec![self.seed];
        let next_seed = inquiry.probe_luck()?;

        let varies = matches!(inquiry.luck, Luck::Seeded | Luck::Unrepeatable);
        let further = self.seeds.unwrap_or(if varies { USUAL_SEEDS } else { 1 }).saturating_sub(1);
        for seed in (0..further as u64).map(|step| next_seed.wrapping_add(step)) {
            let is_enough = self.seeds.is_none() && started.elapsed() > TIME_FOR_SEEDS;
            if is_enough
                || obstacle.is_some()
                || inquiry.lost.as_ref().is_some_and(|loss| loss.shortest)
            {
                break;
            }
            match inquiry.examine(seed)? {
                // What the earlier seeds showed still stands, unless more were asked for.
                (Some(Obstacle::Time | Obstacle::Memory), _) if self.seeds.is_none() => break,
                (stopped, more) => (obstacle, coverage) = (stopped, coverage.and(more)),
            }
            seeds.push(seed);
        }
        let verdict = match (inquiry.lost, obstacle) {
            (Some(loss), _) => {
                Verdict::Beaten(Loss { mistake: Judge::new(self).mistake(&loss)?, ..loss })
            }
            (None, Some(obstacle)) => Verdict::Undecided(obstacle),
            (None, None) => Verdict::Unbeatable,
        };
        Ok(Findings {
            verdict,
            seeds,
            luck: inquiry.luck,
            method: inquiry.method,
            coverage,
            replayed: inquiry.replayed,
        })
    }

    fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }
}

/// What has been learnt of the bot so far.
struct Inquiry<'a> {
    audit: &'a Audit<'a>,
    method: Method,
    luck: Luck,
    /// The shortest game that a fresh bot has lost.
    lost: Option<Loss>,
    /// What fresh bots played with the latest seed.
    played: Vec<Game>,
    replayed: u64,
}

impl Inquiry<'_> {
    /// Sweeps with one seed, and again by another method if the bot turns out to need it.
    fn examine(&mut self, seed: u64) -> Result<(Option<Obstacle>, Coverage)> {
        loop {
            self.played.clear();
            let Sweep { stop, coverage, sample } =
                sweep::run(self.audit, seed, self.method == Method::Fresh)?;
            let strayed = match stop {
                Some(Stop::Obstacle(obstacle)) => return Ok((Some(obstacle), coverage)),
                Some(Stop::Strayed) => {
                    (self.luck, self.method) = (Luck::Unrepeatable, Method::Shared);
                    continue;
                }
                Some(Stop::Lost(ref line)) => self.confirm(line, seed)?,
                None => self.check(&sample, seed)?,
            };
            let Some(line) = strayed else { return Ok((None, coverage)) };
            if self.luck != Luck::Unrepeatable
                && self.method != Method::Fresh
                && self.is_steady(&line, seed)?
            {
                if stop.is_none() && coverage.lines > FEW_LINES && self.played_soundly()? {
                    self.method = Method::SharedDespiteMemory;
                    return Ok((None, coverage));
                }
                self.method = Method::Fresh;
                continue;
            }
            self.luck = Luck::Unrepeatable;
            if stop.is_none() {
                return Ok((None, coverage));
            }
            for _ in 0..ATTEMPTS {
                if self.lost.is_none() && !self.audit.is_out_of_time() {
                    self.play(&line, seed)?;
                }
            }
            return Ok((Some(Obstacle::Unconfirmed), coverage));
        }
    }

    /// Gives the line back unless a fresh bot loses just so.
    fn confirm(&mut self, line: &Line, seed: u64) -> Result<Option<Line>> {
        let game = self.play(line, seed)?;
        let loss = game.loss(seed).filter(|_| game.line == *line);
        self.played.push(game);
        if let Some(loss) = loss {
            self.lost = Some(Loss { shortest: true, ..loss });
            return Ok(None);
        }
        Ok(Some(line.clone()))
    }

    /// Plays some of the lines with fresh bots, and gives the first from which one strays.
    fn check(&mut self, sample: &[Line], seed: u64) -> Result<Option<Line>> {
        let time = if seed == self.audit.seed { THOROUGH } else { UNNOTICED };
        let (mut allowance, mut strayed) = (Allowance::new(time), None);
        for line in sample {
            if allowance.is_spent() {
                break;
            }
            let game = self.play(line, seed)?;
            allowance.charge(&game);
            self.replayed += 1;
            if !game.line.moves.starts_with(&line.moves) || game.loss(seed).is_some() {
                strayed.get_or_insert_with(|| line.clone());
            }
            self.played.push(game);
        }
        Ok(strayed)
    }

    /// Whether fresh bots all play the same game.
    fn is_steady(&mut self, line: &Line, seed: u64) -> Result<bool> {
        let first = self.play(line, seed)?;
        for _ in 1..REPEATS {
            if self.play(line, seed)?.line != first.line {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it is proved that no fresh bot made a losing move.
    fn played_soundly(&self) -> Result<bool> {
        let mut judge = Judge::new(self.audit);
        for game in &self.played {
            if self.lost.is_some() || !judge.is_sound(&game.line)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Plays the same games with other seeds. Gives the seed to try next: one that made a difference, if any did.
    fn probe_luck(&mut self) -> Result<u64> {
        let (seed, mut allowance, games) =
            (self.audit.seed, Allowance::new(UNNOTICED), std::mem::take(&mut self.played));
        if self.luck == Luck::Unrepeatable {
            return Ok(seed.wrapping_add(1));
        }
        for (step, game) in (1..).zip(games.iter().cycle()) {
            if allowance.is_spent() {
                break;
            }
            let other = seed.wrapping_add(step);
            let with_other = self.play(&game.line, other)?;
            allowance.charge(&with_other);
            if with_other.line != game.line
                || with_other.loss(other).is_some() != game.loss(seed).is_some()
            {
                let is_seeded = self.is_steady(&game.line, other)?;
                self.luck = if is_seeded { Luck::Seeded } else { Luck::Unrepeatable };
                return Ok(other);
            } else if step >= REPEATS as u64 {
                self.luck = Luck::Unused;
            }
        }
        Ok(seed.wrapping_add(1))
    }

    fn play(&mut self, line: &Line, seed: u64) -> Result<Game> {
        let game = replay::play(self.audit, line, seed)?;
        let is_news = |loss: &Loss| {
            self.lost
                .as_ref()
                .is_none_or(|known| !known.shortest && loss.moves.len() < known.moves.len())
        };
        if let Some(loss) = game.loss(seed).filter(is_news) {
            self.lost = Some(loss);
        }
        Ok(game)
    }
}
