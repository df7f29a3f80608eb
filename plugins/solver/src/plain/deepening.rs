//! Depth-first search to a growing depth, in bounded memory.

use noughts_sdk::{Context, Move, Position, Proof, Rng, Seat, Standing, State};

use super::answer::{Answer, EVER};
use super::images::{Images, Ply, Symmetries, plies};
use super::{SeenTwice, read_key, winner};
use crate::budget::{Allowance, Attempt, Halt};
use crate::lengths::{Question, Reply};
use crate::solver::Proved;
use crate::table::Table;

/// Keeps the recursion within a thread's stack, and a depth within its field of an entry.
const MAX_DEPTH: u32 = 2000;
/// In nodes. A win that is found in the first turn is the quickest, unless it is long.
const FIRST_TURN: u64 = 20_000;
/// With fewer moves left than this, a position that is asked about by one seat's moves is another for each number.
const NEAR_THE_LIMIT: u64 = 200;
const HISTORY_SLOTS: usize = 4096;

/// Searches to a growing depth, so that a win is the quickest and a loss the slowest.
pub(super) fn quickest(
    position: &Position,
    table: &Table,
    seen_twice: &SeenTwice,
    allowance: &mut Allowance,
) -> Attempt<Proved> {
    let (mut walk, mut root) =
        (Walk::new(position, table, seen_twice, allowance), Root::new(position)?);
    for depth in 1..=root.deepest {
        if let Some(proved) = root.search(&mut walk, depth, allowance)? {
            return Ok(proved);
        }
    }
    Err(Halt::OutOfBudget)
}

/// The fewest moves of both seats within which `seat` wins, and a move that keeps to that.
pub(super) fn length(
    position: &Position,
    (table, seen_twice): (&Table, &SeenTwice),
    seat: Seat,
    allowance: &mut Allowance,
) -> Attempt<(usize, Move)> {
    let (mut walk, root) =
        (Walk::new(position, table, seen_twice, allowance), Root::new(position)?);
    let mut delaying = None;
    for depth in 1..=root.deepest {
        match walk.expand(root.mover, seat, depth, allowance)? {
            (Answer::Within(_), mv) => return Ok((depth as usize, delaying.unwrap_or(mv))),
            (Answer::NotWithin(_), mv) => delaying = (seat != root.mover).then_some(mv),
        }
    }
    Err(Halt::OutOfBudget)
}

/// The table must be one in which only the winner's own moves count, with one more word in each key.
pub(super) fn answer(
    position: &Position,
    (table, seen_twice): (&Table, &SeenTwice),
    Question { seat, moves }: Question,
    allowance: &mut Allowance,
) -> Attempt<Reply> {
    let (mut walk, root) =
        (Walk::new(position, table, seen_twice, allowance), Root::new(position)?);
    walk.uncounted = Some((1 - seat, root.deepest));
    let (answer, mv) =
        walk.expand(root.mover, seat, moves.min(MAX_DEPTH as usize) as u32, allowance)?;
    Ok((answer.wins(), mv))
}

/// A growing depth finds short wins, and wastes much where every game is long. So it takes turns
/// with a search to the very end, which has most of the nodes.
pub(super) fn solve(
    position: &Position,
    table: &Table,
    seen_twice: &SeenTwice,
    symmetries: Option<&Symmetries>,
    allowance: &mut Allowance,
) -> Attempt<Proved> {
    let (mut walk, mut root) =
        (Walk::new(position, table, seen_twice, allowance), Root::new(position)?);
    if let Some(symmetries) = symmetries {
        (walk.images, walk.plies) =
            (Some(Images::new(symmetries, walk.context)?), plies(position)?);
    }
    let (mut depth, mut turn) = (1, FIRST_TURN);
    loop {
        let until = allowance.nodes() + turn;
        while let Some(nodes) = until.checked_sub(allowance.nodes())
            && let Some(answer) =
                allowance.with_limit(nodes, |allowance| root.search(&mut walk, depth, allowance))?
        {
            match answer {
                Some(proved) => return Ok(proved),
                None if depth == root.deepest => return Err(Halt::OutOfBudget),
                None => depth = (depth + 1 + depth / 8).min(root.deepest),
            }
        }
        // Where positions repeat, a search to the end would only follow cycles.
        if !position.game().repeats() {
            let to_the_end =
                |allowance: &mut Allowance| root.search(&mut walk, root.deepest, allowance);
            if let Some(answer) = allowance.with_limit(turn * 4, to_the_end)? {
                return answer.ok_or(Halt::OutOfBudget);
            }
        }
        turn += turn / 2;
    }
}

/// What is known of the position that was asked about.
struct Root {
    mover: Seat,
    moves_left: u32,
    deepest: u32,
    may_win: bool,
    safe_move: Option<Move>,
}

impl Root {
    fn new(position: &Position) -> Attempt<Self> {
        let mover = position.turn().ok_or(Halt::OutOfBudget)?;
        let moves_left = u32::try_from(position.moves_left()).unwrap_or(u32::MAX);
        let deepest = moves_left.min(MAX_DEPTH);
        Ok(Self { mover, moves_left, deepest, may_win: true, safe_move: None })
    }

    fn search(
        &mut self,
        walk: &mut Walk,
        depth: u32,
        allowance: &mut Allowance,
    ) -> Attempt<Option<Proved>> {
        let Self { mover, moves_left, .. } = *self;
        let never = |moves| moves == EVER || moves >= moves_left;
        walk.return_to_root();
        if self.may_win {
            match walk.expand(mover, mover, depth, allowance)? {
                (Answer::Within(_), mv) => return Ok(Some((Proof::Win, mv))),
                (Answer::NotWithin(moves), _) => self.may_win = !never(moves),
            }
        }
        if self.safe_move.is_none() {
            match walk.expand(mover, 1 - mover, depth, allowance)? {
                (Answer::Within(_), mv) => return Ok(Some((Proof::Loss, mv))),
                (Answer::NotWithin(moves), mv) => self.safe_move = never(moves).then_some(mv),
            }
        }
        Ok(self.safe_move.filter(|_| !self.may_win).map(|mv| (Proof::Draw, mv)))
    }
}

struct Walk<'a> {
    context: &'a Context,
    table: &'a Table,
    seen_twice: &'a SeenTwice,
    /// The path, end to end.
    states: Vec<u64>,
    state_words: usize,
    moves: Vec<Move>,
    key: Vec<u64>,
    /// How much each seat's moves have settled.
    history: Vec<u64>,
    rng: Rng,
    images: Option<Images<'a>>,
    /// With `images`, the moves from the start of the game to the newest state.
    plies: Vec<Ply>,
    /// A seat whose moves are no part of a depth, and the longest path that may then be followed.
    uncounted: Option<(Seat, u32)>,
}

impl<'a> Walk<'a> {
    fn new(
        position: &'a Position,
        table: &'a Table,
        seen_twice: &'a SeenTwice,
        allowance: &Allowance,
    ) -> Self {
        Self {
            context: position.context(),
            table,
            seen_twice,
            states: position.state().words().to_vec(),
            state_words: position.state().words().len(),
            moves: Vec::new(),
            key: Vec::new(),
            history: vec![0; 2 * HISTORY_SLOTS],
            rng: Rng::derived(0, allowance.thread as u64),
            images: None,
            plies: Vec::new(),
            uncounted: None,
        }
    }

    /// A search that was halted leaves its path behind.
    fn return_to_root(&mut self) {
        self.states.truncate(self.state_words);
        self.moves.clear();
    }

    fn state(&self) -> &State {
        State::from_words(&self.states[self.states.len() - self.state_words..])
    }

    fn read_key(&mut self) {
        let state = State::from_words(&self.states[self.states.len() - self.state_words..]);
        read_key(state, self.context.game().key_size(), &mut self.key);
        self.key.extend(self.moves_left().map(|moves| moves.min(NEAR_THE_LIMIT)));
    }

    /// Before the move limit. Only where a depth does not see to that.
    fn moves_left(&self) -> Option<u64> {
        self.uncounted
            .map(|(_, most)| u64::from(most) + 1 - (self.states.len() / self.state_words) as u64)
    }

    fn counts(&self, mover: Seat) -> bool {
        self.uncounted.is_none_or(|(seat, _)| seat != mover)
    }

    /// Whether `seat` can win the newest state within `depth`, and the move that shows it best.
    fn expand(
        &mut self,
        mover: Seat,
        seat: Seat,
        depth: u32,
        allowance: &mut Allowance,
    ) -> Attempt<(Answer, Move)> {
        let (first, before, counts) = (self.moves.len(), allowance.nodes(), self.counts(mover));
        let mut moves = std::mem::take(&mut self.moves);
        self.context.append_moves(self.state(), &mut moves)?;
        self.moves = moves;
        let slot = |mv: Move| mover * HISTORY_SLOTS + mv as usize % HISTORY_SLOTS;
        if allowance.thread > 0 {
            let turn = self.rng.below(self.moves.len() - first);
            self.moves[first..].rotate_left(turn);
        }
        self.moves[first..].sort_by_key(|&mv| std::cmp::Reverse(self.history[slot(mv)]));

        // The first pass only looks at each move, since one may settle the position at once.
        let mut best: Option<(Answer, Move)> = None;
        'passes: for descend in [false, true] {
            let mut kept = first;
            for index in first..self.moves.len() {
                let mv = self.moves[index];
                let Some(answer) = self.try_move(
                    (mv, mover),
                    seat,
                    depth - u32::from(counts),
                    descend,
                    allowance,
                )?
                else {
                    self.moves[kept] = mv;
                    kept += 1;
                    continue;
                };
                if answer.wins() == (mover == seat) {
                    self.history[slot(mv)] += (allowance.nodes() - before).isqrt();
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
        let (answer, mv) = best.ok_or(Halt::OutOfBudget)?;
        let answer = if counts { answer.one_move_earlier() } else { answer };
        self.read_key();
        self.table.update(&self.key, allowance.nodes() - before, |entry| {
            answer.merged_into(entry.unwrap_or(0), seat)
        });
        Ok((answer, mv))
    }

    /// Expands the newest state, unless the answer is known for a symmetric image of it.
    fn descend(
        &mut self,
        mover: Seat,
        seat: Seat,
        depth: u32,
        allowance: &mut Allowance,
    ) -> Attempt<Answer> {
        let Some(images) = &mut self.images else {
            return Ok(self.expand(mover, seat, depth, allowance)?.0);
        };
        let (mut key, before) = (Vec::new(), allowance.nodes());
        let image = images.chosen(&self.plies, Standing::Turn(mover))?;
        read_key(image, self.context.game().key_size(), &mut key);
        if let Some(answer) = Answer::stored(self.table.get(&key).unwrap_or(0), seat, depth) {
            return Ok(answer);
        }
        let answer = self.expand(mover, seat, depth, allowance)?.0;
        self.table.update(&key, allowance.nodes() - before, |entry| {
            answer.merged_into(entry.unwrap_or(0), seat)
        });
        Ok(answer)
    }

    /// The answer after a move. Without `descend`, only if that needs no search.
    fn try_move(
        &mut self,
        ply: Ply,
        seat: Seat,
        depth: u32,
        descend: bool,
        allowance: &mut Allowance,
    ) -> Attempt<Option<Answer>> {
        allowance.take_node()?;
        let end = self.states.len();
        self.states.extend_from_within(end - self.state_words..);
        self.context.play(State::from_words_mut(&mut self.states[end..]), ply.0)?;
        let answer = match self.context.standing(self.state())? {
            Standing::Over(winners) if winner(winners) == Some(seat) => Some(Answer::Within(0)),
            Standing::Over(_) => Some(Answer::NotWithin(EVER)),
            Standing::Turn(mover) => {
                self.read_key();
                let entry = self.table.get(&self.key).unwrap_or(0);
                // With no move left, the other seat may still have to lose by its own.
                let is_known =
                    |answer: &_| self.counts(mover) || !matches!(answer, Answer::NotWithin(0));
                match Answer::stored(entry, seat, depth).filter(is_known) {
                    _ if self.moves_left() == Some(0) => Some(Answer::NotWithin(EVER)),
                    _ if self.seen_twice.contains(
                        &self.key[..self.key.len() - usize::from(self.uncounted.is_some())],
                    ) =>
                    {
                        Some(Answer::NotWithin(EVER))
                    }
                    None if descend => {
                        self.plies.push(ply);
                        let answer = self.descend(mover, seat, depth, allowance);
                        self.plies.pop();
                        Some(answer?)
                    }
                    known => known,
                }
            }
        };
        self.states.truncate(end);
        Ok(answer)
    }
}
