//! Depth-first search to a growing depth, in bounded memory.

use noughts_sdk::{Context, Move, Position, Proof, Rng, Seat, Standing, State};

use super::{Stale, read_key, winner};
use crate::budget::{Attempt, Gauge, Halt};
use crate::solver::Proved;
use crate::table::Table;

/// Keeps the recursion within a thread's stack, and a depth within its field of an entry.
const MAX_DEPTH: u32 = 2000;
/// Until a depth costs this many nodes, the next is one deeper, so a short win is the quickest.
const CHEAP_DEPTH: u64 = 20_000;
const FIELD_BITS: usize = 12;
const EVER: u32 = (1 << FIELD_BITS) - 1;
const HISTORY_SLOTS: usize = 4096;

/// Whether one seat can force a win.
#[derive(Clone, Copy)]
enum Answer {
    Within(u32),
    NotWithin(u32),
}

impl Answer {
    fn wins(self) -> bool {
        matches!(self, Self::Within(_))
    }

    fn one_move_earlier(self) -> Self {
        match self {
            Self::Within(moves) => Self::Within(moves + 1),
            Self::NotWithin(moves) => Self::NotWithin((moves + 1).min(EVER)),
        }
    }

    /// Of two answers of one kind, the one that holds for both.
    fn weaker(self, other: Self) -> Self {
        match (self, other) {
            (Self::Within(a), Self::Within(b)) if b > a => other,
            (Self::NotWithin(a), Self::NotWithin(b)) if b < a => other,
            _ => self,
        }
    }

    /// An entry has a field for each seat and kind of answer. In each, more is stronger news.
    fn merged_into(self, entry: u64, seat: Seat) -> u64 {
        let (index, value) = match self {
            Self::Within(moves) => (2 * seat, EVER - moves),
            Self::NotWithin(moves) => (2 * seat + 1, moves),
        };
        entry + (u64::from(value.saturating_sub(field(entry, index))) << (index * FIELD_BITS))
    }

    fn recalled(entry: u64, seat: Seat, depth: u32) -> Option<Self> {
        let (within, not_within) = (EVER - field(entry, 2 * seat), field(entry, 2 * seat + 1));
        if within <= depth {
            Some(Self::Within(within))
        } else if field(entry, 2 * (1 - seat)) != 0 {
            Some(Self::NotWithin(EVER))
        } else {
            (not_within >= depth).then_some(Self::NotWithin(not_within))
        }
    }
}

fn field(entry: u64, index: usize) -> u32 {
    (entry >> (index * FIELD_BITS)) as u32 & EVER
}

pub(super) fn solve(
    position: &Position,
    table: &Table,
    stale: &Stale,
    gauge: &mut Gauge,
) -> Attempt<Proved> {
    let mover = position.turn().ok_or(Halt::Spent)?;
    let moves_left = u32::try_from(position.moves_left()).unwrap_or(u32::MAX);
    let mut walk = Walk {
        context: position.context(),
        table,
        stale,
        states: position.state().words().to_vec(),
        state_words: position.state().words().len(),
        moves: Vec::new(),
        key: Vec::new(),
        history: vec![0; 2 * HISTORY_SLOTS],
        rng: Rng::derived(0, gauge.thread as u64),
        gauge,
    };
    let (mut may_win, mut safe_move, mut depth) = (true, None, 1);
    loop {
        let before = walk.gauge.nodes();
        let never = |moves| moves == EVER || moves >= moves_left;
        if may_win {
            match walk.expand(mover, mover, depth)? {
                (Answer::Within(_), mv) => return Ok((Proof::Win, mv)),
                (Answer::NotWithin(moves), _) => may_win = !never(moves),
            }
        }
        if safe_move.is_none() {
            match walk.expand(mover, 1 - mover, depth)? {
                (Answer::Within(_), mv) => return Ok((Proof::Loss, mv)),
                (Answer::NotWithin(moves), mv) => safe_move = never(moves).then_some(mv),
            }
        }
        if let (false, Some(mv)) = (may_win, safe_move) {
            return Ok((Proof::Draw, mv));
        }
        if depth == MAX_DEPTH {
            return Err(Halt::Spent);
        }
        let cheap = walk.gauge.nodes() - before < CHEAP_DEPTH && depth < 32;
        depth = if cheap { depth + 1 } else { depth + depth.div_ceil(2) };
        depth = depth.min(moves_left).min(MAX_DEPTH);
    }
}

struct Walk<'a, 'g> {
    context: &'a Context,
    table: &'a Table,
    stale: &'a Stale,
    gauge: &'a mut Gauge<'g>,
    /// The path, end to end.
    states: Vec<u64>,
    state_words: usize,
    moves: Vec<Move>,
    key: Vec<u64>,
    /// How often each seat's moves have settled a position.
    history: Vec<u64>,
    rng: Rng,
}

impl Walk<'_, '_> {
    fn state(&self) -> &State {
        State::from_words(&self.states[self.states.len() - self.state_words..])
    }

    fn read_key(&mut self) {
        let state = State::from_words(&self.states[self.states.len() - self.state_words..]);
        read_key(state, self.context.game().key_size(), &mut self.key);
    }

    /// Whether `seat` can win the newest state within `depth`, and the move that shows it best.
    fn expand(&mut self, mover: Seat, seat: Seat, depth: u32) -> Attempt<(Answer, Move)> {
        let (first, before) = (self.moves.len(), self.gauge.nodes());
        let mut moves = std::mem::take(&mut self.moves);
        self.context.append_moves(self.state(), &mut moves)?;
        self.moves = moves;
        let slot = |mv: Move| mover * HISTORY_SLOTS + mv as usize % HISTORY_SLOTS;
        if self.gauge.thread > 0 {
            let turn = self.rng.below(self.moves.len() - first);
            self.moves[first..].rotate_left(turn);
        }
        self.moves[first..].sort_by_key(|&mv| std::cmp::Reverse(self.history[slot(mv)]));

        // The first pass only looks at each move, since one may settle the matter at once.
        let mut best: Option<(Answer, Move)> = None;
        'passes: for descend in [false, true] {
            let mut kept = first;
            for index in first..self.moves.len() {
                let mv = self.moves[index];
                let Some(answer) = self.try_move(mv, seat, depth - 1, descend)? else {
                    self.moves[kept] = mv;
                    kept += 1;
                    continue;
                };
                if answer.wins() == (mover == seat) {
                    self.history[slot(mv)] += if descend { u64::from(depth) } else { 1 };
                    best = Some((answer, mv));
                    break 'passes;
                }
                best = match (best, answer) {
                    (Some((Answer::Within(a), _)), Answer::Within(b)) if b > a => {
                        Some((answer, mv))
                    }
                    (Some((known, mv)), _) => Some((known.weaker(answer), mv)),
                    (None, _) => Some((answer, mv)),
                };
            }
            self.moves.truncate(kept);
        }
        self.moves.truncate(first);
        let (answer, mv) = best.ok_or(Halt::Spent)?;
        let answer = answer.one_move_earlier();
        self.read_key();
        self.table.update(&self.key, self.gauge.nodes() - before, |entry| {
            answer.merged_into(entry.unwrap_or(0), seat)
        });
        Ok((answer, mv))
    }

    /// The answer after a move. Without `descend`, only if that needs no search.
    fn try_move(
        &mut self,
        mv: Move,
        seat: Seat,
        depth: u32,
        descend: bool,
    ) -> Attempt<Option<Answer>> {
        self.gauge.take_node()?;
        let end = self.states.len();
        self.states.extend_from_within(end - self.state_words..);
        self.context.play(State::from_words_mut(&mut self.states[end..]), mv)?;
        let answer = match self.context.standing(self.state())? {
            Standing::Over(winners) if winner(winners) == Some(seat) => Some(Answer::Within(0)),
            Standing::Over(_) => Some(Answer::NotWithin(EVER)),
            Standing::Turn(mover) => {
                self.read_key();
                let entry = self.table.get(&self.key).unwrap_or(0);
                match Answer::recalled(entry, seat, depth) {
                    _ if self.stale.contains(&self.key) => Some(Answer::NotWithin(EVER)),
                    None if descend => Some(self.expand(mover, seat, depth)?.0),
                    known => known,
                }
            }
        };
        self.states.truncate(end);
        Ok(answer)
    }
}
