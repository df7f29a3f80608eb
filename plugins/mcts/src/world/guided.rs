//! MCTS that knows about lines. It sees wins and forced blocks, tries promising moves first, and
//! adds the others slowly. Each is tried in the end, so its proofs hold.

use noughts_kernels::{Board, Found, Limits, ThreatSearch};
use noughts_sdk::{Cell, Meter, Move, Result, Rng, Seats};

use super::{Rewards, Status, World};
use crate::tree::{Ending, Node};

/// A node gains a child when its visits reach this many times the square of their number.
const WIDENING: f32 = 1.5;
/// The most threats that are tried at each new node.
const THREATS_PER_NODE: u64 = 30;
/// Moves whose ratings differ by less than this share can come in either order.
const JITTER: f32 = 0.1;

pub(crate) struct Guided<'a> {
    board: &'a mut Board,
    root_ply: usize,
    /// Only where forcing sequences are looked for.
    threats: Option<&'a mut ThreatSearch>,
    ratings: Vec<f32>,
    blocks: Vec<u16>,
}

impl<'a> Guided<'a> {
    /// The mover must have no win in one.
    pub(crate) fn new(board: &'a mut Board, threats: Option<&'a mut ThreatSearch>) -> Self {
        Self { root_ply: board.ply(), board, threats, ratings: Vec::new(), blocks: Vec::new() }
    }

    /// Lists the cells of which the mover must take one, because the seats that move before a
    /// threat is carried out are too few to block them all without it.
    fn find_blocks(&mut self) {
        self.blocks.clear();
        let mut seat = self.board.turn();
        for blockers in 1..self.board.seats() {
            seat = self.board.seat_after(seat);
            for cell in self.board.wins(seat).map(|cell| cell as u16) {
                if !self.blocks.contains(&cell) {
                    self.blocks.push(cell);
                }
            }
            if self.blocks.len() >= blockers {
                return;
            }
        }
        self.blocks.clear();
    }

    /// Judges a position of two seats by its lines, once the forced blocks have been played.
    fn evaluate_lines(&mut self) -> Rewards {
        loop {
            let mover = self.board.turn();
            if self.board.wins(mover).next().is_some() {
                return Seats::only(mover).into();
            }
            let Some(block) = self.board.wins(1 - mover).next() else {
                return Rewards::against_one(Seats::only(mover), self.board.chances());
            };
            self.board.play(block);
        }
    }
}

impl World for Guided<'_> {
    fn go_to(&mut self, nodes: &[Node], path: &[usize]) -> Result<()> {
        self.board.rewind(self.root_ply);
        self.play_all(nodes, &path[1..])
    }

    fn play(&mut self, mv: Move) -> Result<()> {
        self.board.play(mv as Cell);
        Ok(())
    }

    fn status(&mut self) -> Result<Status> {
        let certain =
            |winners, moves: usize| Ok(Status::Certain(Ending { winners, moves: moves as u16 }));
        let mover = self.board.turn();
        if self.board.moves().is_empty() {
            return certain(Seats::NOBODY, 0);
        }
        if self.board.wins(mover).next().is_some() {
            return certain(Seats::only(mover), 1);
        }
        if self.board.seats() == 2 {
            self.find_blocks();
            if self.blocks.len() > 1 {
                return certain(Seats::only(1 - mover), 2);
            }
        }
        if let Some(threats) = &mut self.threats {
            let limits = Limits { threats: 8, jumps: 0 };
            if threats.find(self.board, mover, limits, THREATS_PER_NODE, &mut || true)
                == Some(Found::Win)
            {
                return certain(Seats::only(mover), threats.moves.len());
            }
        }
        Ok(Status::Turn(mover))
    }

    fn widens(&self, node: &Node) -> bool {
        let count = node.children().len() as f32;
        !node.has_every_child() && node.visits as f32 >= WIDENING * count * count
    }

    fn untried(&mut self, tried: &[Node], order: u64) -> Result<(Move, usize)> {
        self.find_blocks();
        let moves = if self.blocks.is_empty() { self.board.moves() } else { &self.blocks };
        if let [only] = *moves {
            return Ok((only.into(), 1));
        }
        self.board.rate_moves(&mut self.ratings);
        tried.iter().for_each(|child| self.ratings[child.mv as usize] = -1.0);
        let mut rng = Rng(order);
        let mut best = (f32::MIN, 0);
        for &cell in moves {
            let jitter = 1.0 + JITTER * f32::from(rng.next_u64() as u16) / f32::from(u16::MAX);
            let rating = self.ratings[usize::from(cell)] * jitter;
            if rating > best.0 {
                best = (rating, cell);
            }
        }
        Ok((best.1.into(), moves.len()))
    }

    /// With gravity the value of a line depends on the order in which cells fill, so it plays a game.
    fn evaluate(&mut self, rng: &mut Rng, _: &mut Meter) -> Result<Option<Rewards>> {
        let needs_game = self.board.has_gravity() || self.board.seats() > 2;
        Ok(Some(if needs_game { self.board.play_out(rng).into() } else { self.evaluate_lines() }))
    }
}
