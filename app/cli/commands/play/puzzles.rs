//! Sets one puzzle after another, and keeps a profile's tally.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use indicatif::ProgressBar;
use noughts::{Error, Result};
use noughts_core::{Bus, Match, MatchSetup, Player, Purpose, ThreatAdapter, Variant};
use noughts_lab::puzzle::{Coach, Puzzle, Request};
use noughts_profiles::Puzzles;
use noughts_ui::{Options, tui};
use serde_json::json;

use super::Context;
use super::flow::Exit;
use super::ratings::rated_as;
use super::seating::Seated;
use crate::commands::profiles::open_store;
use crate::search::{STRONGEST, plugin};
use crate::{output, screen};

const USUAL_SECONDS: f64 = 30.0;

pub(super) struct Series {
    pub(super) variant: Arc<Variant>,
    /// The next puzzle's.
    pub(super) seed: u64,
    pub(super) seconds: f64,
    person: Seated,
    within: NonZeroUsize,
}

impl Series {
    pub(super) fn new(
        context: &Context,
        variant: &str,
        person: Seated,
        within: NonZeroUsize,
    ) -> Result<Self> {
        if !matches!(person, Seated::Human { .. }) {
            return Err(Error::bad_input(
                "a puzzle is for a person: give `-p human` or `-p @NICKNAME`",
            ));
        }
        let variant = context.args.game.variant(context.catalogue, variant)?;
        if let seats @ 3.. = variant.game.seats() {
            return Err(Error::bad_input(format!(
                "only a game of two seats has puzzles, and this one has {seats}"
            )));
        }
        Ok(Self {
            variant,
            seed: rand::random::<u32>().into(),
            seconds: USUAL_SECONDS,
            person,
            within,
        })
    }

    fn make(&self, context: &Context) -> Result<Puzzle> {
        let (player, time) =
            (plugin(context.catalogue, STRONGEST)?, Duration::from_secs_f64(self.seconds));
        Request { variant: &self.variant, player, within: self.within, seed: self.seed, time }
            .make()
    }

    pub(super) fn print(&self, context: &Context) -> Result<()> {
        let Puzzle { moves, within, solution, .. } = self.make(context)?;
        let solution =
            self.variant.notation.move_name(&self.variant.committed(&moves)?, solution)?;
        let moves: Vec<_> =
            self.variant.played(&moves)?.into_iter().map(|played| played.name).collect();
        output::print_json(
            &json!({"moves": moves, "in": within, "solution": solution, "seed": self.seed}),
        )
    }

    pub(super) fn play_next(&mut self, context: &Context, exit: &RefCell<Exit>) -> Result<()> {
        tui::restore();
        let spinner = ProgressBar::new_spinner().with_message("Looking for a puzzle...");
        spinner.enable_steady_tick(Duration::from_millis(100));
        let puzzle = self.make(context);
        spinner.finish_and_clear();
        let (puzzle, variant) = (puzzle?, &self.variant);
        self.seed = self.seed.wrapping_add(1);

        let ((person, _), profile) = context.load(std::slice::from_ref(&self.person))?.remove(0);
        let mut players = vec![person, Player::new(1, "defender", false)];
        players.rotate_left(puzzle.seat);
        let setup = MatchSetup {
            seats_fixed: true,
            opening: puzzle.moves.clone(),
            purpose: Purpose::Puzzle,
            ..MatchSetup::default()
        };
        let (store, name) = (
            profile.as_ref().map(|_| open_store(context.catalogue)).transpose()?,
            rated_as(variant, &context.args.game),
        );
        let tally = move |is_solved| {
            let Some((mut store, profile)) = store.zip(profile) else { return Ok(None) };
            let words = |Puzzles { solved, tried }| {
                format!("{} has solved {solved} of {tried}.", profile.nickname)
            };
            Ok(store.count_puzzle(profile.id, &name, is_solved)?.map(words))
        };

        let (mut bus, threats, own) =
            (Bus::default(), ThreatAdapter::new(Arc::clone(variant)), Arc::clone(variant));
        Exit::plug(exit, &mut bus);
        let options =
            Options { screen: &|| screen::config(&context.settings), endless: false, links: None };
        let front_end = context.args.ui.for_terminal(context.catalogue, &context.settings)?;
        (front_end.plug)(&mut bus, &options)?;
        bus.plug_background("threats", None, || threats)?;
        bus.plug_background("coach", Some(Coach::AHEAD), move || {
            Coach::new(own, puzzle, Box::new(tally))
        })?;
        bus.run(Match::new(Arc::clone(variant), players, setup)?, None).map(drop)
    }
}
