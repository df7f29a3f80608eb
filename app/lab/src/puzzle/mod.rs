//! Puzzles: positions in which one move alone wins within so many moves, and none wins sooner.

mod coach;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::time::Duration;

pub use coach::Coach;
use noughts_core::{Error, Result, Variant};
use noughts_sdk::{Move, Options, Plugin, Position, Rng, Search, Seat, Thinker, Value};
use noughts_solver::Solver;

use crate::analysis::Deadline;

/// The steps of the ladder that play the games in which puzzles are looked for.
const SKILLS: std::ops::Range<usize> = 1..6;
const NODES_PER_MOVE: u64 = 100;
/// A game is given up after so many moves.
const LONGEST_GAME: usize = 400;
/// How many moves before the shortest end are looked at too.
const EARLIER_MOVES: usize = 6;
/// A position that takes more nodes than this for one question is skipped.
const NODES_PER_QUESTION: u64 = 50_000_000;
/// After so many games with no puzzle, every position is tried, if there are at most so many.
const GAMES_BEFORE_LISTING: usize = 200;
const MAX_LISTED: usize = 300_000;

#[derive(Clone)]
pub struct Puzzle {
    /// From the empty board.
    pub moves: Vec<Move>,
    /// The one to move.
    pub seat: Seat,
    /// The mover's own moves, the first included.
    pub within: NonZeroUsize,
    pub solution: Move,
}

/// What a puzzle is made from.
pub struct Request<'a> {
    pub variant: &'a Variant,
    /// A strategy with the option `skill`.
    pub player: &'a Plugin,
    pub within: NonZeroUsize,
    pub seed: u64,
    pub time: Duration,
}

struct Maker<'a> {
    solver: Solver,
    within: NonZeroUsize,
    deadline: &'a Deadline<'a>,
    /// Some question went unanswered, so finding no puzzle proves nothing.
    has_skipped: bool,
}

impl Request<'_> {
    /// One seed always gives the same puzzle.
    pub fn make(&self) -> Result<Puzzle> {
        let Self { variant: Variant { game, recipe, .. }, within, .. } = self;
        let (deadline, mut rng) =
            (&Deadline::after(self.time, &|| false), Rng::derived(self.seed, 0));
        let mut maker =
            Maker { solver: Solver::new(game)?, within: *within, deadline, has_skipped: false };
        let player = |skill| {
            self.player.create_thinker(
                game,
                &Options::default().with("skill", Value::Integer(skill as i64)),
            )
        };
        let mut players: Vec<_> = SKILLS.map(player).collect::<noughts_sdk::Result<_>>()?;
        for games in (0..).take_while(|_| !deadline.has_passed()) {
            let mut position = Position::start(game)?;
            let found = if games == GAMES_BEFORE_LISTING {
                maker.has_skipped = false;
                let found = maker.in_any_position(&mut position, &mut HashSet::new(), &mut rng)?;
                if found.is_none() && !maker.has_skipped {
                    let why = "no position has just one move that wins so soon and none sooner";
                    return Err(Error::bad_input(format!(
                        "{} has no puzzle of a win in {within}: {why}; try another `--in`",
                        recipe.name
                    )));
                }
                found
            } else {
                maker.play(&mut position, &mut players, &mut rng)?;
                maker.in_game(&mut position)?
            };
            if let Some(puzzle) = found {
                return Ok(puzzle);
            }
        }
        let (name, seconds) = (&recipe.name, self.time.as_secs_f64());
        Err(Error::system(format!(
            "no win in {within} was found at {name} in {seconds} s, and whether there is one is unknown; try a lower `--in` or a longer `--time`"
        )))
    }
}

impl Maker<'_> {
    fn play(&self, position: &mut Position, players: &mut [Thinker], rng: &mut Rng) -> Result<()> {
        let seated = [(); 2].map(|()| rng.below(players.len()));
        while let Some(seat) = position.turn()
            && position.history().len() < LONGEST_GAME
            && !self.deadline.has_passed()
        {
            let search = Search {
                seed: rng.next_u64(),
                nodes: Some(NODES_PER_MOVE),
                ..self.deadline.search(1)
            };
            let mv = players[seated[seat]].choose(position, &search)?;
            if !position.moves()?.contains(&mv) {
                return Err(Error::bot("the strategy that makes puzzles gave an illegal move"));
            }
            position.play(mv)?;
        }
        Ok(())
    }

    /// Looks near the end of a game, where wins are.
    fn in_game(&mut self, position: &mut Position) -> Result<Option<Puzzle>> {
        for _ in 0..self.within.get().saturating_mul(2).saturating_add(EARLIER_MOVES) {
            let Some(played) = position.undo() else { break };
            if let Some(puzzle) = self.at(position, &[played])? {
                return Ok(Some(puzzle));
            }
        }
        Ok(None)
    }

    fn in_any_position(
        &mut self,
        position: &mut Position,
        seen: &mut HashSet<Vec<u8>>,
        rng: &mut Rng,
    ) -> Result<Option<Puzzle>> {
        if position.turn().is_none() || !seen.insert(position.key().to_vec()) {
            return Ok(None);
        }
        self.has_skipped |= seen.len() > MAX_LISTED || position.history().len() > LONGEST_GAME;
        let mut moves = position.moves()?;
        let mut found = self.at(position, &moves)?;
        while found.is_none() && !self.has_skipped && !moves.is_empty() {
            position.play(moves.swap_remove(rng.below(moves.len())))?;
            found = self.in_any_position(position, seen, rng)?;
            position.undo();
        }
        Ok(found)
    }

    /// The position as a puzzle, if one of the `candidates` is its solution. The cheap questions come first.
    fn at(&mut self, position: &mut Position, candidates: &[Move]) -> Result<Option<Puzzle>> {
        let (seat, within, moves) =
            (position.turn().unwrap_or_default(), self.within, position.moves()?);
        let search = Search { nodes: Some(NODES_PER_QUESTION), ..self.deadline.search(1) };
        // Whether it is proved that, after this move if there is one, a win with one move less is as `wanted`.
        let mut is = |wanted: bool, mv: Option<Move>| -> Result<bool> {
            mv.map(|mv| position.play(mv)).transpose()?;
            let answer = wins(&mut self.solver, position, seat, within.get() - 1, &search)?;
            mv.map(|_| position.undo());
            self.has_skipped |= answer.is_none();
            Ok(answer == Some(wanted))
        };
        if moves.len() < 2 || !is(false, None)? {
            return Ok(None);
        }
        let mut winning = candidates
            .iter()
            .filter_map(|&mv| is(true, Some(mv)).map(|wins| wins.then_some(mv)).transpose());
        let Some(solution) = winning.next().transpose()? else { return Ok(None) };
        for other in moves.into_iter().filter(|&mv| mv != solution) {
            if !is(false, Some(other))? {
                return Ok(None);
            }
        }
        Ok(Some(Puzzle { moves: position.history().to_vec(), seat, within, solution }))
    }
}

/// As [`Solver::wins_within`], but also for a finished game, and for no further move of that seat.
fn wins(
    solver: &mut Solver,
    position: &Position,
    seat: Seat,
    moves: usize,
    search: &Search,
) -> Result<Option<bool>> {
    Ok(match (position.outcome(), NonZeroUsize::new(moves)) {
        (Some(outcome), _) => Some(outcome.winners.iter().eq([seat])),
        (_, Some(moves)) => solver.wins_within(position, seat, moves, search)?.map(|it| it.wins),
        _ => Some(position.turn() != Some(seat) && escape(&mut position.clone(), seat)?.is_none()),
    })
}

/// A move by which the other seat does not lose before `seat` moves again, as in misère it may have to.
fn escape(position: &mut Position, seat: Seat) -> Result<Option<Move>> {
    for mv in position.moves()? {
        position.play(mv)?;
        let escapes = match position.outcome() {
            Some(outcome) => !outcome.winners.iter().eq([seat]),
            None => position.turn() == Some(seat) || escape(position, seat)?.is_some(),
        };
        position.undo();
        if escapes {
            return Ok(Some(mv));
        }
    }
    Ok(None)
}
