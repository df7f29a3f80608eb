//! One thread's alpha-beta search. It looks less deep after moves that are rated low, so it proves nothing.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use noughts_sdk::{Cell, Meter};

use crate::board::Board;
use crate::network::{MAX_SCORE, Network, UNIT};
use crate::pattern::FIVE;
use crate::table::{Entry, Table};
use crate::tactics::Standing;
use crate::team::Team;

/// The score of a win, less the moves from the start of the search.
pub(crate) const WIN: i32 = 30_000;
/// Keeps the recursion within a thread's stack.
const MAX_PLY: usize = 150;
const MAX_DEPTH: u32 = 60;

/// The first window at the root reaches this far on each side of the last score.
const WINDOW: i32 = 60;
/// For each move of depth, how far from the window a score must be for its moves to be left out.
const MARGIN_ABOVE: f32 = 130.0;
const MARGIN_BELOW: f32 = 150.0;
/// A defence is one of few moves, so it takes only this much of the depth. Defences are searched up
/// to this far past the end of it.
const DEFENCE_DEPTH: f32 = 0.5;
const DEFENCES_PAST_THE_END: f32 = 2.0;
/// The part of a reduction that applies at the root, and on the main line.
const AT_THE_ROOT: f32 = 0.5;
const ON_THE_MAIN_LINE: f32 = 0.7;
const FOURS_AT_A_LEAF: u32 = 30;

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
    team: &'a Team,
    root_ply: usize,
    /// Those of each position on the path, end to end: a rating, and below it a cell.
    moves: Vec<i32>,
    /// Likewise those that were left to another thread, with their reductions.
    left: Vec<(Cell, Option<f32>)>,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(
        board: &'a mut Board,
        network: &'a Network,
        table: &'a Table,
        meter: Meter<'a>,
        team: &'a Team,
    ) -> Self {
        Self {
            root_ply: board.ply(),
            board,
            network,
            table,
            meter,
            team,
            moves: Vec::new(),
            left: Vec::new(),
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
        let mut margin = if depth < 4 || is_decided(best.score) { 2 * WIN } else { WINDOW };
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
        let mut queue =
            VecDeque::from_iter(moves.iter().enumerate().map(|(at, &it)| (at, it, at > 0)));
        while let Some((index, (rating, cell), may_wait)) = queue.pop_front() {
            let claim = self.team.claim(self.board.hash(), cell, depth as f32);
            if claim.is_none() && may_wait {
                queue.push_back((index, (rating, cell), false));
                continue;
            }
            let reduction = reduction(depth as f32, index, top - rating) * AT_THE_ROOT;
            let score = self.try_move(
                cell,
                (alpha, beta),
                depth as f32 - 1.0,
                (index > 0).then_some(reduction),
            )?;
            most = most.max(score);
            if score > alpha {
                (alpha, *best) = (score, Choice { cell, score, depth });
                moves.sort_by_key(|it| it.1 != cell);
                if score >= beta {
                    break;
                }
            }
        }
        Ok(most)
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
        if !self.meter.take_node() || self.team.stop.load(Relaxed) {
            return Err(Stop);
        }
        let ply = self.board.ply() - self.root_ply;
        let win = WIN - ply as i32;
        match self.board.standing() {
            Standing::Won(moves) => return Ok(win - moves),
            Standing::Lost(moves) => return Ok(moves - win),
            _ if self.board.free_cells == 0 || ply >= MAX_PLY => return Ok(0),
            Standing::Block(cell) => {
                return self.try_move(cell, (alpha, beta), depth, None);
            }
            Standing::Open if alpha >= win - 3 => return Ok(alpha),
            Standing::Open => {}
        }
        // Only under `caro` does a four leave a choice, and the network has not learnt such positions.
        let (must_defend, must_block) =
            (self.board.must_defend(), self.board.count(1 - self.board.turn(), FIVE) > 0);
        if depth <= if must_defend { -DEFENCES_PAST_THE_END } else { 0.0 } && !must_block {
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
        if !is_main_line && !is_decided(beta) && !must_block {
            let score = self.board.judge(self.network);
            if (score - beta) as f32 >= MARGIN_ABOVE * depth.max(0.0) {
                return Ok(score);
            } else if (beta - score) as f32 > MARGIN_BELOW * (depth + 1.0) {
                return Ok(self.judge_leaf(beta, win));
            }
        }
        if known.is_none() && depth >= 4.0 {
            depth -= 1.0;
        }

        let next_depth = depth - if must_defend { DEFENCE_DEPTH } else { 1.0 };
        let (first, first_left, first_alpha) = (self.moves.len(), self.left.len(), alpha);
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
            if tried > 0 && most >= -MAX_SCORE && is_late(depth, tried, gap) {
                break;
            }
            let reduction = (tried > 0).then(|| {
                reduction(depth, tried, gap) * if is_main_line { ON_THE_MAIN_LINE } else { 1.0 }
            });
            tried += 1;
            let Some(_claim) = self.team.claim(hash, cell, if tried > 1 { depth } else { 0.0 })
            else {
                self.left.push((cell, reduction));
                continue;
            };
            let score = self.try_move(cell, (alpha, beta), next_depth, reduction)?;
            most = most.max(score);
            if score > alpha {
                (alpha, best) = (score, Some(cell));
                if score >= beta {
                    break;
                }
            }
        }
        while alpha < beta && self.left.len() > first_left {
            let (cell, reduction) = self.left.remove(first_left);
            let score = self.try_move(cell, (alpha, beta), next_depth, reduction)?;
            most = most.max(score);
            if score > alpha {
                (alpha, best) = (score, Some(cell));
            }
        }
        self.moves.truncate(first);
        self.left.truncate(first_left);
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
                .win_by_fours(false, &mut { FOURS_AT_A_LEAF }, &mut self.moves)
                .map_or(score, |moves| win - moves),
        }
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

/// For the move at `index`, whose rating is `gap` below the highest.
#[inline]
fn reduction(depth: f32, index: usize, gap: i32) -> f32 {
    // Read off a float's bits: quick, and the same everywhere.
    let log2 = |it: f32| (it.max(1.0).to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32;
    0.225 * log2(depth) * (log2(index as f32 + 1.0) + gap as f32 / UNIT)
}

/// Whether that move is left out.
#[inline]
fn is_late(depth: f32, index: usize, gap: i32) -> bool {
    index as f32 >= 2.0 + 0.35 * depth * depth || gap as f32 > UNIT * (2.5 + 0.5 * depth)
}
