//! One search, from its root to its horizon.

use noughts_sdk::{Meter, Move, Position, Report, Result, Rng, Search, Seat};

use crate::heuristic::{Heuristic, Side};
use crate::score::{self, MAX_DEPTH, Score, WIN};
use crate::table::{self, Bound, COMPLETE, Entry, Table};

/// Ordering more moves than this takes long enough to be worth reading the clock.
const MANY_MOVES: usize = 256;
/// An upper estimate of the seconds that the table takes to grow by one entry.
const SECONDS_PER_ENTRY: f64 = 1e-7;

pub(crate) struct Searcher<'a> {
    position: &'a mut Position,
    search: &'a Search<'a>,
    meter: Meter<'a>,
    table: &'a mut Table,
    heuristic: &'a mut Heuristic,
    us: Seat,
    root_ply: usize,
    /// The ordered moves of every node on the current path, each with its priority.
    stack: Vec<(u32, Move)>,
    unordered: Vec<Move>,
    /// For each ply, the move that last refuted a position there.
    killers: [Option<Move>; MAX_DEPTH as usize + 1],
    /// How often a score has depended on an estimate.
    horizons: u64,
    stopped: bool,
}

/// A move at the root. Of equally good ones, that with the lowest `tiebreak` is played.
#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    tiebreak: u32,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(
        position: &'a mut Position,
        search: &'a Search<'a>,
        table: &'a mut Table,
        heuristic: &'a mut Heuristic,
    ) -> Self {
        Self {
            us: position.turn().unwrap_or(0),
            root_ply: position.history().len(),
            position,
            search,
            meter: search.meter(),
            table,
            heuristic,
            stack: Vec::new(),
            unordered: Vec::new(),
            killers: [None; _],
            horizons: 0,
            stopped: false,
        }
    }

    /// Searches one move deeper each time, until the result is certain or the budget is spent.
    pub(crate) fn deepen(mut self, max_depth: u8, oversight: f64) -> Result<Move> {
        let mut candidates = self.candidates()?;
        if oversight > 0.0 {
            candidates = self.not_overlooked(candidates, oversight)?;
        }
        let mut report = Report::default();
        for depth in 1..=max_depth.min(self.affordable_depth()) {
            self.grow_table();
            let horizons = self.horizons;
            let Some(score) = self.search_root(&mut candidates, depth)? else { break };
            report.score = Some(score::reported(score));
            if self.stopped {
                break;
            }
            report.depth = Some(depth.into());
            let ends_in_sight = score::moves_to_end(score).is_some_and(|end| end <= depth.into());
            if ends_in_sight || self.horizons == horizons || candidates.len() == 1 {
                break;
            }
            self.report(report, candidates[0].mv);
        }
        self.report(report, candidates[0].mv);
        Ok(candidates[0].mv)
    }

    fn report(&self, report: Report, best: Move) {
        self.search.report(Report { best: Some(best), nodes: self.meter.nodes(), ..report });
    }

    fn candidates(&mut self) -> Result<Vec<Candidate>> {
        let (mut rng, mut ranked) = (Rng::derived(self.search.seed, 0), Vec::new());
        for mv in self.position.moves()? {
            let priority = self.heuristic.priority(self.position.context(), mv, Side::Us)?;
            ranked.push((priority, Candidate { mv, tiebreak: rng.next_u64() as u32 }));
        }
        ranked.sort_unstable_by_key(|&(priority, Candidate { mv, tiebreak })| {
            (!priority, tiebreak, mv)
        });
        Ok(ranked.into_iter().map(|(_, candidate)| candidate).collect())
    }

    /// Some of the candidates, and at least one.
    fn not_overlooked(
        &mut self,
        candidates: Vec<Candidate>,
        oversight: f64,
    ) -> Result<Vec<Candidate>> {
        let (mut rng, mut not_overlooked) = (Rng::derived(self.search.seed, 1), Vec::new());
        for &candidate in &candidates {
            let is_seen = rng.next_u64() as f64 > oversight * u64::MAX as f64;
            if is_seen || self.meter.has_time() && self.wins_at_once(candidate.mv)? {
                not_overlooked.push(candidate);
            }
        }
        if not_overlooked.is_empty() {
            not_overlooked.push(candidates[rng.below(candidates.len())]);
        }
        Ok(not_overlooked)
    }

    fn wins_at_once(&mut self, mv: Move) -> Result<bool> {
        self.position.play(mv)?;
        let wins = self.final_score(Side::Us) > 0;
        self.position.undo();
        Ok(wins)
    }

    /// The path gets a quarter of the memory, as its stacks may double; the table gets a third.
    fn affordable_depth(&self) -> u8 {
        let game = self.position.game();
        let per_ply = game.state_size() + game.max_moves() * size_of::<(u32, Move)>();
        (self.search.memory / 4 / per_ply).clamp(1, MAX_DEPTH.into()) as u8
    }

    fn grow_table(&mut self) {
        let affordable = (self.search.time_left() / SECONDS_PER_ENTRY) as usize;
        let wanted = (self.meter.nodes() as usize).saturating_mul(4);
        // Under a node budget the clock must not matter, or games would not be repeatable.
        let entries = if self.search.nodes.is_some() { wanted } else { wanted.min(affordable) };
        self.table.grow(entries, self.search.memory / 3);
    }

    /// Moves the best candidate to the front. Gives nothing if not even the first was judged.
    fn search_root(&mut self, candidates: &mut [Candidate], depth: u8) -> Result<Option<Score>> {
        let mut best = None;
        for index in 0..candidates.len() {
            let Candidate { mv, tiebreak } = candidates[index];
            let alpha =
                best.map_or(-WIN, |best| best - Score::from(tiebreak < candidates[0].tiebreak));
            let score = self.try_move(mv, Side::Us, depth, alpha, WIN)?;
            if self.stopped {
                break;
            }
            if score > alpha {
                best = Some(score);
                candidates[..=index].rotate_right(1);
            }
        }
        Ok(best)
    }

    /// What a move is worth to the side that makes it. It means nothing once `stopped` is set.
    fn try_move(
        &mut self,
        mv: Move,
        side: Side,
        depth: u8,
        alpha: Score,
        beta: Score,
    ) -> Result<Score> {
        if !self.meter.take_node() {
            self.stopped = true;
            return Ok(0);
        }
        self.position.play(mv)?;
        let score = match self.position.turn() {
            None => self.final_score(side),
            Some(seat) => {
                let next = if seat == self.us { Side::Us } else { Side::Them };
                self.heuristic.follow(self.position.context(), mv, side, 1)?;
                let score = if next == side {
                    self.alpha_beta(next, depth - 1, alpha, beta)?
                } else {
                    -self.alpha_beta(next, depth - 1, -beta, -alpha)?
                };
                self.heuristic.follow(self.position.context(), mv, side, -1)?;
                score
            }
        };
        self.position.undo();
        Ok(score)
    }

    fn final_score(&self, side: Side) -> Score {
        let result = self.position.outcome().map_or(0, |outcome| outcome.winners.score(self.us));
        (WIN - self.ply() as Score) * if side == Side::Us { result } else { -result }
    }

    fn ply(&self) -> usize {
        self.position.history().len() - self.root_ply
    }

    fn alpha_beta(&mut self, side: Side, depth: u8, alpha: Score, beta: Score) -> Result<Score> {
        if depth == 0 {
            self.horizons += 1;
            return Ok(self.heuristic.estimate(side));
        }
        let quickest_win = WIN - self.ply() as Score - 1;
        if alpha >= quickest_win {
            return Ok(quickest_win);
        }
        let hash = table::hash(self.position);
        let ply = self.ply() as Score;
        let known = self
            .table
            .find(hash)
            .map(|it| Entry { score: score::delayed(it.score.into(), ply) as i16, ..it });
        // Where positions repeat, a score depends on the path, so only the best move carries over.
        if let Some(entry) = known.filter(|_| !self.position.game().repeats())
            && let Some(score) = entry.settles(depth, alpha, beta)
        {
            self.horizons += u64::from(entry.depth != COMPLETE);
            return Ok(score);
        }
        let (first, horizons) = (self.stack.len(), self.horizons);
        self.push_moves(side, known.map(|entry| entry.best))?;
        let (mut best_score, mut best) = (-WIN, self.stack[first].1);
        for index in first..self.stack.len() {
            let mv = self.stack[index].1;
            let score = self.try_move(mv, side, depth, alpha.max(best_score), beta)?;
            if score > best_score {
                (best_score, best) = (score, mv);
            }
            if self.stopped || score >= beta.min(quickest_win) {
                self.killers[self.ply()] = Some(mv);
                break;
            }
        }
        self.stack.truncate(first);
        if !self.stopped {
            let bound = match best_score {
                score if score <= alpha => Bound::AtMost,
                score if score >= beta => Bound::AtLeast,
                _ => Bound::Exact,
            };
            let depth = if self.horizons == horizons { COMPLETE } else { depth };
            self.table.store(Entry {
                hash,
                best,
                score: score::delayed(best_score, -ply) as i16,
                depth,
                bound,
            });
        }
        Ok(best_score)
    }

    fn push_moves(&mut self, side: Side, best_before: Option<Move>) -> Result<()> {
        self.unordered.clear();
        self.position.append_moves(&mut self.unordered)?;
        let (first, killer) = (self.stack.len(), self.killers[self.ply()]);
        for &mv in &self.unordered {
            let priority = if Some(mv) == best_before {
                u32::MAX
            } else {
                let priority = self.heuristic.priority(self.position.context(), mv, side)?;
                priority + if Some(mv) == killer { 100 } else { 0 }
            };
            self.stack.push((!priority, mv));
        }
        self.stack[first..].sort_unstable();
        self.stopped |= self.unordered.len() > MANY_MOVES && self.search.time_left() <= 0.0;
        Ok(())
    }
}
