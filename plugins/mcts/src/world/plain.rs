//! Plain MCTS: moves are tried in random order, and positions judged by one random game.

use noughts_sdk::{Context, Meter, Move, Position, Result, Rng, Seats, Standing, State, StateBuf};

use super::states::States;
use super::{Rewards, Status, World};
use crate::tree::Node;

/// A prime above any number of moves, so that stepping by it visits each move once.
const STRIDE: u64 = 2_654_435_761;

/// A node's moves, in an order that needs no storing.
#[derive(Default)]
struct Shuffled {
    moves: Vec<Move>,
    at: usize,
}

impl Shuffled {
    #[inline]
    fn next_after(&mut self, tried: &[Node], order: u64) -> (Move, usize) {
        let steps = (order >> 1) + tried.len() as u64 * STRIDE;
        self.at = (steps % self.moves.len() as u64) as usize;
        (self.moves[self.at], self.moves.len())
    }

    #[inline]
    fn fill(&self, nodes: &mut [Node]) {
        let (mut at, count) = (self.at, self.moves.len());
        let stride = (STRIDE % count as u64) as usize;
        for node in nodes {
            at = (at + stride).min((at + stride).wrapping_sub(count));
            node.mv = self.moves[at];
        }
    }
}

/// Works with any rules.
pub(crate) struct Tracked<'a> {
    position: &'a mut Position,
    list: Shuffled,
}

impl<'a> Tracked<'a> {
    pub(crate) fn new(position: &'a mut Position) -> Self {
        position.commit();
        Self { position, list: Shuffled::default() }
    }
}

impl World for Tracked<'_> {
    const PLANS: bool = true;

    fn go_to(&mut self, nodes: &[Node], path: &[usize]) -> Result<()> {
        while self.position.undo().is_some() {}
        self.play_all(nodes, &path[1..])
    }

    fn play(&mut self, mv: Move) -> Result<()> {
        self.position.play(mv)
    }

    fn status(&mut self) -> Result<Status> {
        let winners = self.position.outcome().map_or(Seats::NOBODY, |outcome| outcome.winners);
        Ok(self.position.turn().map_or(Standing::Over(winners), Standing::Turn).into())
    }

    fn untried(&mut self, tried: &[Node], order: u64) -> Result<(Move, usize)> {
        self.list.moves.clear();
        self.position.append_moves(&mut self.list.moves)?;
        Ok(self.list.next_after(tried, order))
    }

    #[inline]
    fn plan(&self, later: &mut [Node]) {
        self.list.fill(later);
    }

    fn evaluate(&mut self, rng: &mut Rng, meter: &mut Meter) -> Result<Option<Rewards>> {
        Ok(self.position.playout(rng, || meter.has_time())?.map(Rewards::from))
    }
}

/// Plays on one state, with no history: for rules that offer playouts and never repeat.
pub(crate) struct Direct<'a> {
    rules: &'a Context,
    root: &'a State,
    moves_left: usize,
    state: StateBuf,
    depth: usize,
    list: Shuffled,
    states: States,
}

impl<'a> Direct<'a> {
    /// For one search, of at most this many nodes.
    pub(crate) fn new(position: &'a Position, nodes: u64) -> Result<Option<Self>> {
        let (rules, root) = (position.context(), position.state());
        let moves_left = position.moves_left();
        let fits =
            !position.game().repeats() && rules.playouts(root, moves_left, &mut Rng(0), &mut [])?;
        Ok(fits.then(|| Self {
            rules,
            root,
            moves_left,
            state: root.into(),
            depth: 0,
            states: States::new(root, nodes),
            list: Shuffled::default(),
        }))
    }
}

impl World for Direct<'_> {
    const PLANS: bool = true;

    #[inline(always)]
    fn go_to(&mut self, nodes: &[Node], path: &[usize]) -> Result<()> {
        let saved = |depth| Some((depth, self.states.get(path[depth])?));
        let (depth, words) =
            (1..path.len()).rev().find_map(saved).unwrap_or((0, self.root.words()));
        self.state.words_mut().copy_from_slice(words);
        self.depth = depth;
        if let rest @ [.., last] = &path[depth + 1..] {
            self.play_all(nodes, rest)?;
            self.states.put(*last, &self.state);
        }
        Ok(())
    }

    #[inline]
    fn play(&mut self, mv: Move) -> Result<()> {
        self.depth += 1;
        self.rules.play(&mut self.state, mv)
    }

    #[inline]
    fn status(&mut self) -> Result<Status> {
        Ok(match self.rules.standing(&self.state)? {
            Standing::Turn(_) if self.depth == self.moves_left => {
                Standing::Over(Seats::NOBODY).into()
            }
            standing => standing.into(),
        })
    }

    #[inline]
    fn untried(&mut self, tried: &[Node], order: u64) -> Result<(Move, usize)> {
        self.list.moves.clear();
        self.rules.append_moves(&self.state, &mut self.list.moves)?;
        Ok(self.list.next_after(tried, order))
    }

    #[inline]
    fn plan(&self, later: &mut [Node]) {
        self.list.fill(later);
    }

    #[inline]
    fn evaluate(&mut self, rng: &mut Rng, _: &mut Meter) -> Result<Option<Rewards>> {
        let mut winners = [Seats::NOBODY];
        self.rules.playouts(&self.state, self.moves_left - self.depth, rng, &mut winners)?;
        Ok(Some(winners[0].into()))
    }
}
