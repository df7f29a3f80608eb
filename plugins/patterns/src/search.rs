//! One thread's alpha-beta search. It looks less deep after moves that are rated low, so it proves nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use noughts_sdk::{Cell, Meter};

use crate::board::Board;
use crate::network::{MAX_SCORE, Network, UNIT};
use crate::table::{Entry, Table};
use crate::tactics::Standing;

/// The score of a win, less the moves from the start of the search.
pub(crate) const WIN: i32 = 30_000;
/// Keeps the recursion within a thread's stack.
const MAX_PLY: usize = 150;
const MAX_DEPTH: u32 = 60;

pub(crate) fn tune(i: usize) -> f32 {
    static T: std::sync::LazyLock<Vec<f32>> = std::sync::LazyLock::new(|| {
        let mut t = vec![
            0.5, 90., 3., 0.35, 0.35, 3., 0.6, 2.5, 0.5, 30., 60., 150., 1., 3., 1., 0., 0., 0.,
            0., 0.,
        ];
        for w in std::env::var("TUNE").unwrap_or_default().split_whitespace() {
            let (a, b) = w.split_once('=').unwrap();
            t[a.parse::<usize>().unwrap()] = b.parse().unwrap();
        }
        t
    });
    T[i]
}

pub(crate) fn is_decided(score: i32) -> bool {
    score.abs() > MAX_SCORE
}

/// A move at the root, and the score that it last had as the best one.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) cell: Cell,
    pub(crate) score: i32,
    pub(crate) depth: u32,
}

/// The budget has run out.
struct Stop;

pub(crate) struct Searcher<'a> {
    board: &'a mut Board,
    network: &'a Network,
    table: &'a Table,
    pub(crate) meter: Meter<'a>,
    stop: &'a AtomicBool,
    root_ply: usize,
    /// Those of each position on the path, end to end: a rating, and below it a cell.
    moves: Vec<i32>,
    pub(crate) t: [f32; 20],
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(
        board: &'a mut Board,
        network: &'a Network,
        table: &'a Table,
        meter: Meter<'a>,
        stop: &'a AtomicBool,
    ) -> Self {
        Self {
            root_ply: board.ply(),
            board,
            network,
            table,
            meter,
            stop,
            moves: Vec::new(),
            t: std::array::from_fn(tune),
        }
    }

    /// Searches deeper and deeper among `moves`, which are not empty, and reports each depth.
    pub(crate) fn choose(&mut self, moves: &[Cell], mut report: impl FnMut(Choice, u64)) -> Choice {
        let facts = self.board.facts();
        let mut moves: Vec<_> =
            moves.iter().map(|&it| (self.network.rate(&facts(it)), it)).collect();
        drop(facts);
        moves.sort_by_key(|it| -it.0);
        let (mut best, mut decided) = (Choice { cell: moves[0].1, score: 0, depth: 0 }, 0);
        for depth in 1..=MAX_DEPTH.min(2 * self.board.free_cells as u32) {
            if self.aspire(&mut moves, depth, &mut best).is_err() {
                break;
            }
            report(best, self.meter.nodes());
            // A few more depths may find a quicker win, or a defence that was cut short.
            decided = if is_decided(best.score) { decided + 1 } else { 0 };
            if decided > 4 || moves.len() == 1 && depth > 3 {
                break;
            }
        }
        while self.board.ply() > self.root_ply {
            self.board.undo();
        }
        best
    }

    /// Tries a narrow window around the last score first.
    fn aspire(
        &mut self,
        moves: &mut [(i32, Cell)],
        depth: u32,
        best: &mut Choice,
    ) -> Result<(), Stop> {
        let mut margin =
            if depth < 4 || is_decided(best.score) { 2 * WIN } else { self.t[10] as i32 };
        let (mut alpha, mut beta) = (best.score - margin, best.score + margin);
        loop {
            (alpha, beta) = (alpha.max(-WIN), beta.min(WIN));
            let score = self.search_root(moves, depth, (alpha, beta), best)?;
            margin *= 2;
            match score {
                _ if score <= alpha => {
                    alpha = if is_decided(score) { -WIN } else { score - margin }
                }
                _ if score >= beta => beta = if is_decided(score) { WIN } else { score + margin },
                _ => return Ok(()),
            }
        }
    }

    fn search_root(
        &mut self,
        moves: &mut [(i32, Cell)],
        depth: u32,
        (mut alpha, beta): (i32, i32),
        best: &mut Choice,
    ) -> Result<i32, Stop> {
        let (mut most, top) = (-WIN, moves.iter().map(|it| it.0).max().unwrap_or(0));
        for index in 0..moves.len() {
            let (rating, cell) = moves[index];
            let reduction = self.reduction(depth as f32, index, top - rating) * self.t[8];
            let score = self.try_move(
                cell,
                (alpha, beta),
                depth as f32 - 1.0,
                (index > 0).then_some(reduction),
            )?;
            most = most.max(score);
            if score > alpha {
                (alpha, *best) = (score, Choice { cell, score, depth });
                moves[..=index].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        Ok(most)
    }

    /// For the move at `index`, whose rating is `gap` below the highest.
    #[inline]
    fn reduction(&self, depth: f32, index: usize, gap: i32) -> f32 {
        let log = |it: f32| (it.max(1.0).to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32;
        log(depth + self.t[15])
            * (self.t[3] * 0.5 * log(index as f32 + 1.0) + self.t[4] * 0.5 * gap as f32 / UNIT)
    }

    /// A later move has a `reduction`, and is first searched only to see that it is no better.
    #[inline]
    fn try_move(
        &mut self,
        cell: Cell,
        (alpha, beta): (i32, i32),
        depth: f32,
        reduction: Option<f32>,
    ) -> Result<i32, Stop> {
        self.board.play(cell);
        let mut score = alpha + 1;
        if let Some(reduction) = reduction {
            score = -self.search(-alpha - 1, -alpha, depth - reduction)?;
            if score > alpha && reduction > 0.5 && depth > 0.0 {
                score = -self.search(-alpha - 1, -alpha, depth)?;
            }
        }
        if reduction.is_none() || score > alpha && score < beta {
            score = -self.search(-beta, -alpha, depth)?;
        }
        self.board.undo();
        Ok(score)
    }

    fn search(&mut self, mut alpha: i32, beta: i32, mut depth: f32) -> Result<i32, Stop> {
        if !self.meter.take_node() || self.stop.load(Relaxed) {
            return Err(Stop);
        }
        let ply = self.board.ply() - self.root_ply;
        let win = WIN - ply as i32;
        match self.board.standing() {
            Standing::Won(moves) => return Ok(win - moves),
            Standing::Lost(moves) => return Ok(moves - win),
            _ if self.board.free_cells == 0 || ply >= MAX_PLY => return Ok(0),
            Standing::Block(cell) => {
                return self.try_move(cell, (alpha, beta), depth + self.t[16], None);
            }
            Standing::Open if alpha >= win - 3 => return Ok(alpha),
            Standing::Open => {}
        }
        let must_defend = self.board.must_defend();
        if depth <= 0.0
            && !(must_defend && depth > -self.t[17])
            && self.board.count(1 - self.board.turn(), crate::pattern::FIVE) == 0
        {
            return Ok(self.judge_leaf(beta, win));
        }

        let (hash, is_main_line) = (self.board.hash(), beta - alpha > 1);
        let entry = self.table.get(hash);
        if let Some(entry) = entry.filter(|_| !is_main_line) {
            let score = if is_decided(entry.score) {
                entry.score - entry.score.signum() * ply as i32
            } else {
                entry.score
            };
            let is_deep = f32::from(entry.depth) >= 4.0 * depth - 1.0;
            if score >= beta && entry.is_lower && (is_deep || score > MAX_SCORE)
                || score <= alpha && entry.is_upper && (is_deep || score < -MAX_SCORE)
            {
                return Ok(score);
            }
        }
        let known = entry
            .and_then(|it| it.best)
            .filter(|&it| self.board.is_free(it) && self.board.may_play(it));
        if !is_main_line
            && !is_decided(beta)
            && let Some(score) = self.cut_short(beta, depth, win, must_defend)?
        {
            return Ok(score);
        }
        if known.is_none() && depth >= 4.0 {
            depth -= self.t[12];
        }

        let next_depth = depth - if must_defend { self.t[0] } else { 1.0 };
        let (first, first_alpha) = (self.moves.len(), alpha);
        let (mut most, mut best, mut top, mut tried) = (4 - win, known, 0, 0);
        for index in 0.. {
            let (cell, gap) = if index == 0 {
                let Some(cell) = known else { continue };
                (cell, 0)
            } else {
                if index == 1 {
                    top = self.list_moves();
                }
                let Some((rating, cell)) = self.take_likeliest(first) else { break };
                if Some(cell) == known {
                    continue;
                }
                (cell, top - rating)
            };
            // While every move loses, none is left out.
            let is_late = tried as f32 >= self.t[5] + self.t[6] * depth * depth
                || gap as f32 > UNIT * (self.t[7] + self.t[18] + 0.5 * depth);
            if is_late && tried > 0 && most >= -MAX_SCORE {
                break;
            }
            let reduction = (tried > 0).then(|| {
                self.reduction(depth, tried, gap)
                    * if is_main_line { self.t[19] + 0.7 } else { 1.0 }
            });
            let score = self.try_move(cell, (alpha, beta), next_depth, reduction)?;
            (most, tried) = (most.max(score), tried + 1);
            if score > alpha {
                (alpha, best) = (score, Some(cell));
                if score >= beta {
                    break;
                }
            }
        }
        self.moves.truncate(first);
        if tried == 0 && !must_defend {
            return Ok(0);
        }
        let score = if is_decided(most) { most + most.signum() * ply as i32 } else { most };
        let (is_lower, is_upper) = (most > first_alpha, most < beta);
        self.table.put(hash, Entry { best, score, depth: (4.0 * depth) as u8, is_lower, is_upper });
        Ok(most)
    }

    fn judge_leaf(&mut self, beta: i32, win: i32) -> i32 {
        let score = self.board.judge(self.network);
        match score >= beta {
            true => score,
            false => self
                .board
                .win_by_fours(false, &mut (self.t[9] as u32), &mut self.moves)
                .map_or(score, |moves| win - moves),
        }
    }

    /// A score, if the position looks so good or so bad that its moves need no search.
    fn cut_short(
        &mut self,
        beta: i32,
        depth: f32,
        win: i32,
        must_defend: bool,
    ) -> Result<Option<i32>, Stop> {
        if self.board.count(1 - self.board.turn(), crate::pattern::FIVE) > 0 {
            return Ok(None);
        }
        let score = self.board.judge(self.network);
        let lead = (score - beta) as f32;
        if lead >= self.t[1] * (depth + self.t[14] - 1.0).max(0.0) {
            return Ok(Some(score));
        } else if -lead > self.t[11] * (depth + 1.0) {
            return Ok(Some(self.judge_leaf(beta, win)));
        } else if lead < 0.0 || depth < self.t[13] || must_defend || self.board.played(0).is_none()
        {
            return Ok(None);
        }
        self.board.pass();
        let after_pass = -self.search(-beta, 1 - beta, depth - self.t[2] - depth / 4.0)?;
        self.board.undo();
        Ok((after_pass >= beta).then_some(after_pass.min(MAX_SCORE)))
    }

    /// Gives the highest rating.
    fn list_moves(&mut self) -> i32 {
        let (facts, mut top) = (self.board.facts(), i32::MIN);
        self.board.sensible_moves(|cell| {
            let rating = self.network.rate(&facts(cell));
            top = top.max(rating);
            self.moves.push(rating << 14 | cell as i32);
        });
        top
    }

    #[inline]
    fn take_likeliest(&mut self, first: usize) -> Option<(i32, Cell)> {
        let most = self.moves[first..].iter().copied().fold(i32::MIN, i32::max);
        let index = self.moves[first..].iter().position(|&it| it == most)?;
        self.moves.swap_remove(first + index);
        Some((most >> 14, (most & ((1 << 14) - 1)) as Cell))
    }
}
