//! Shows a review: on a screen that fills in as it goes, or else as text or JSON once it is done.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use noughts::Result;
use noughts_core::review::Study;
use noughts_core::{Bus, Notice, Table, ThreatAdapter, Variant, json};
use noughts_host::Catalogue;
use noughts_lab::analysis::{AnalysisAdapter, ReviewAdapter, Reviewer};
use noughts_platform::thread::cores;
use noughts_ui::Options;
use noughts_web::Server;
use serde_json::{Value, json};

use super::Context;
use super::flow::Exit;
use crate::games::Found;
use crate::search::{SOLVER, STRONGEST, plugin};
use crate::{output, screen};

const SECONDS_TO_PRINT: f64 = 8.0;
const SECONDS_ON_SCREEN: f64 = 120.0;

/// A game to review.
pub(super) struct Game {
    pub(super) variant: Arc<Variant>,
    /// Its opening is the whole game.
    pub(super) table: Table,
    pub(super) seconds: Option<f64>,
}

impl Game {
    pub(super) fn of(found: &Found, context: &Context) -> Result<Self> {
        let variant = Arc::new(found.variant(context.catalogue)?);
        let table =
            Table::anonymous(&variant, found.play(&variant)?.1).named(&found.record.players);
        Ok(Self { variant, table, seconds: None })
    }

    fn reviewer(&self, catalogue: &Catalogue, usual_seconds: f64) -> Result<Reviewer> {
        Ok(Reviewer {
            variant: Arc::clone(&self.variant),
            moves: self.table.opening.clone(),
            guesser: plugin(catalogue, STRONGEST)?.clone(),
            time: Duration::from_secs_f64(self.seconds.unwrap_or(usual_seconds)),
            threads: cores(),
        })
    }
}

pub(super) fn analysis(catalogue: &Catalogue, variant: &Arc<Variant>) -> Result<AnalysisAdapter> {
    let (solver, guesser) = (plugin(catalogue, SOLVER)?, plugin(catalogue, STRONGEST)?);
    Ok(AnalysisAdapter::new(solver.clone(), guesser.clone(), Arc::clone(variant)))
}

pub(super) fn print(context: &Context, game: &Game) -> Result<()> {
    let review = game.reviewer(context.catalogue, SECONDS_TO_PRINT)?.run(&|_| {}, &|| false)?;
    if context.front_end.is_for_people {
        return output::print(&noughts_ui::review::report(&game.table, &review));
    }
    let moves: Value = (0..review.moves.len()).map(|ply| json::judged_move(&review, ply)).collect();
    output::print_json(
        &json!({"variant": game.table.variant.name, "players": game.table.names(), "moves": moves}),
    )
}

pub(super) fn show(
    context: &Context,
    game: &Game,
    server: Option<&Server>,
    news: Option<String>,
    exit: &RefCell<Exit>,
) -> Result<()> {
    let (Context { catalogue, settings, .. }, variant, mut bus) =
        (context, &game.variant, Bus::default());
    Exit::plug(exit, &mut bus);
    server.map(|server| server.plug(&mut bus, variant)).transpose()?;
    news.into_iter().for_each(|news| bus.publisher().notice(Notice::Failed(news)));
    let options = Options { screen: &|| screen::config(settings), endless: false, links: None };
    (context.front_end.plug)(&mut bus, &options)?;
    let (threats, analysis) =
        (ThreatAdapter::new(Arc::clone(variant)), analysis(catalogue, variant)?);
    bus.plug_background("threats", None, || threats)?;
    bus.plug_background("analysis", None, || analysis)?;
    bus.plug(ReviewAdapter::start(game.reviewer(catalogue, SECONDS_ON_SCREEN)?, bus.publisher())?);
    let mut table = game.table.clone();
    table.clock = None;
    bus.run(Study::new(Arc::clone(variant), table), None).map(drop)
}
