//! The strongest strategy: a forcing win, or else a proof, or else a search that suits the game.

mod reach;
mod skill;

use noughts_kernels::{Pondering, Portion, ponder_option};
use noughts_mcts::{Mcts, Settings};
use noughts_patterns::Patterns;
use noughts_sdk::{
    Analysis, Fault, Game, Manifest, Move, OptionSpec, Plugin, Position, Proof, Report, Result,
    Search, Strategy, Value, Verdict,
};
use noughts_solver::{Solution, Solver};
use skill::{Limited, Skill};

const PROOF_SHARE: f64 = 0.4;
const UNLIKELY_PROOF_SHARE: f64 = 0.1;
/// On a large board a tree of estimates finds proofs too, so it leaves the solver this part of its share.
const PART_BESIDE_ESTIMATES: f64 = 0.1;
/// What is spent on choosing among the moves of a position that is proved a draw.
const DRAW_SHARE: f64 = 0.2;
const MAX_DRAW_NODES: u64 = 10_000;
/// On a smaller board the solver often finishes.
const MIN_LARGE_CELLS: usize = 65;
/// With a shorter line it does too, and patterns gain nothing.
const MIN_LINE_FOR_PATTERNS: usize = 5;
/// How many moves an analysis has a guess for.
const MAX_GUESSES: usize = 5;

struct Combined {
    mcts: Mcts,
    /// In place of the tree, on a large flat board.
    patterns: Option<Patterns>,
    /// Only with two seats.
    solver: Option<Solver>,
    /// Only below the highest skill.
    limited: Option<Limited>,
}

impl Combined {
    fn new(game: &Game, skill: Option<Skill>) -> Result<Self> {
        let line = game.restricted_positional().map_or(0, |(rule, _)| rule.length);
        let has_patterns = is_large(game) && line >= MIN_LINE_FOR_PATTERNS;
        Ok(Self {
            mcts: Mcts::new(game, Settings { threats: true, ..Settings::default() })?,
            patterns: if has_patterns { Patterns::new(game)? } else { None },
            solver: (game.seats() == 2).then(|| Solver::new(game)).transpose()?,
            limited: skill.map(|skill| Limited::new(game, skill)).transpose()?,
        })
    }

    fn think(&mut self, position: &mut Position, search: &Search) -> Result<Report> {
        // The solver and the tree both keep their memory between moves.
        let mut budget =
            Budget { search: Search { memory: search.memory / 2, ..*search }, spent: 0 };
        let (best, report) = self.decide(position, &mut budget)?;
        Ok(Report { best: Some(best), nodes: budget.spent, ..report })
    }

    fn decide(&mut self, position: &mut Position, budget: &mut Budget) -> Result<(Move, Report)> {
        let forcing = self.mcts.find_forcing_win(position, &budget.rest().search())?;
        budget.spent += forcing.nodes;
        if let Some(win) = forcing.best {
            return Ok((win, forcing));
        }
        let is_likely = self.solver.is_some() && reach::proof_is_likely(position, &budget.search)?;
        if !is_likely && self.patterns.is_some() {
            return self.search(position, budget);
        }
        let mut share = if is_likely { PROOF_SHARE } else { UNLIKELY_PROOF_SHARE };
        if self.mcts.is_best_first() && is_large(position.game()) {
            share *= PART_BESIDE_ESTIMATES;
        }
        let proved = |score| Report { score: Some(score), ..Report::default() };
        match self.prove(position, budget, share)? {
            Some((Proof::Win, win)) => Ok((win, proved(1.0))),
            Some((Proof::Draw, safe)) => {
                Ok((self.choose_among_draws(position, budget, safe)?, proved(0.0)))
            }
            // In a lost position, it finds the move that is hardest to answer.
            _ => self.search(position, budget),
        }
    }

    fn search(&mut self, position: &mut Position, budget: &mut Budget) -> Result<(Move, Report)> {
        let (best, report) = match &mut self.patterns {
            Some(patterns) => patterns.best(position, &budget.rest().search())?,
            None => self.mcts.grow_trees(position, &budget.rest().search())?,
        };
        budget.spent += report.nodes;
        Ok((best, report))
    }

    fn prove(
        &mut self,
        position: &Position,
        budget: &mut Budget,
        share: f64,
    ) -> Result<Option<(Proof, Move)>> {
        let Some(solver) = &mut self.solver else { return Ok(None) };
        let rest = budget.rest();
        let Solution { proof, best, nodes } =
            solver.prove(position, &Portion::of(&rest.search(), share).search())?;
        budget.spent += nodes;
        Ok(proof.zip(best))
    }

    /// The tree's choice, which gives the opponent more ways to go wrong, if it too keeps the draw.
    fn choose_among_draws(
        &mut self,
        position: &mut Position,
        budget: &mut Budget,
        safe: Move,
    ) -> Result<Move> {
        let rest = budget.rest();
        let portion = Portion::of(&rest.search(), DRAW_SHARE);
        let nodes = portion.search().nodes.unwrap_or(u64::MAX).min(nodes_for_draw(position));
        let search = Search { nodes: Some(nodes), ..portion.search() };
        let (bold, report) = self.mcts.grow_trees(position, &search)?;
        budget.spent += report.nodes;
        if bold == safe {
            return Ok(safe);
        }
        position.play(bold)?;
        let is_draw = match position.outcome() {
            Some(outcome) => outcome.winners.is_empty(),
            None => matches!(self.prove(position, budget, 1.0)?, Some((Proof::Draw, _))),
        };
        Ok(if is_draw { bold } else { safe })
    }
}

fn is_large(game: &Game) -> bool {
    game.shape().cells() >= MIN_LARGE_CELLS
}

/// Late in a small game there is little left to find, and an audit asks in a million such positions.
fn nodes_for_draw(position: &Position) -> u64 {
    let (game, played) = (position.game(), position.history().len());
    let free =
        if game.repeats() { usize::MAX } else { game.shape().cells().saturating_sub(played) };
    let (by_room, by_earliness) = ((1 << free.min(32)) / 8, MAX_DRAW_NODES >> played.min(32));
    MAX_DRAW_NODES.min(by_earliness.max(by_room))
}

struct Budget<'a> {
    search: Search<'a>,
    spent: u64,
}

impl<'a> Budget<'a> {
    fn rest(&self) -> Portion<'a> {
        Portion::rest(&self.search, self.spent)
    }
}

impl Strategy for Combined {
    const ANALYSES: bool = true;

    /// It has guesses for its few best moves, and leaves proofs to the solver.
    fn analyse(
        &mut self,
        position: &mut Position,
        moves: &[Move],
        search: &Search,
    ) -> Result<Analysis> {
        let mut guesses = match self.mcts.find_forcing_win(position, search)?.best {
            Some(win) => vec![(win, 1.0)],
            None if let Some(patterns) = &mut self.patterns => {
                patterns.guesses(position, MAX_GUESSES, search)?
            }
            None => {
                // A tree has the bias of the seat that began it.
                self.mcts.forget();
                let (best, report) = self.mcts.grow_trees(position, search)?;
                let others =
                    self.mcts.favourites(search.seed).into_iter().filter(|it| it.0 != best);
                [(best, report.score.unwrap_or(0.0))].into_iter().chain(others).collect()
            }
        };
        guesses.truncate(MAX_GUESSES);
        let verdict = |&mv| {
            let estimate = guesses.iter().find(|guess| guess.0 == mv).map(|guess| guess.1);
            Verdict { mv: Some(mv), proof: None, estimate }
        };
        Ok(Analysis {
            position: verdict(&guesses[0].0),
            moves: moves.iter().map(verdict).collect(),
        })
    }

    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        let report = match self.limited.take() {
            Some(mut limited) => {
                let report = limited
                    .choose(position, search, |position, search| self.think(position, search));
                self.limited = Some(limited);
                report?
            }
            None => self.think(position, search)?,
        };
        search.report(report);
        report.best.ok_or_else(|| Fault::failed("the search gave no move"))
    }
}

pub fn plugin() -> Plugin {
    let about = "Plays perfectly where it finds a proof in time, and by a search elsewhere.";
    let skill = "A step of the ladder. Lower ones search less, and sometimes look only near the last moves.";
    let skill = OptionSpec::with_default("skill", Value::Integer(10), skill).range(1, 10);
    Plugin::strategy(
        Manifest::new("combined", about).option(skill).option(ponder_option()),
        |setup| {
            let skill = setup.options.integer("skill").and_then(Skill::of);
            Ok(Pondering::new(Combined::new(&setup.game, skill)?, setup))
        },
    )
}

noughts_sdk::export!(plugin as noughts_plugin_combined);
