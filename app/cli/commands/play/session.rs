//! Plugs a front end, the bots and the stores into the bus, and runs the match.

use std::sync::Arc;
use std::time::Duration;

use noughts_core::{BotAdapter, Bus, Error, Match, MatchSetup, Notice, Result};
use noughts_host::Conditions;
use noughts_lab::analysis::AnalysisAdapter;
use noughts_profiles::{SaveListener, SaveSetup};

use super::plan::Plan;
use super::recorder::Recorder;
use super::seating::LoadedPlayers;
use super::so_far::{SoFar, with_game_so_far};
use super::{Context, Ui};
use crate::reproduce::{Reproducible, same_conditions};
use crate::stock::SOLVER;
use crate::{output, screen};

pub(super) fn play(context: &Context, plan: Plan) -> Result<()> {
    let loaded = LoadedPlayers::load(&plan.setup.players, context.catalogue)?;
    let has_human = loaded.players.iter().any(|player| player.is_human);
    let (ui, run_for) = (context.ui(), context.args.run_for.map(Duration::from_secs_f64));
    let attended = has_human && ui != Ui::Json;

    let mut bus = Bus::default();
    match ui {
        Ui::Tui => {
            let config = screen::config(&context.settings)?;
            noughts_ui::tui::plug(&mut bus, config, run_for.is_some()).map_err(output::failure)?
        }
        Ui::Json => noughts_ui::json::plug(&mut bus, run_for.is_some()).map_err(output::failure)?,
        Ui::Plain | Ui::Auto => {
            noughts_ui::plain::plug(&mut bus, run_for.is_some()).map_err(output::failure)?
        }
    }
    bus.plug(SoFar);
    plug_bots(&mut bus, context, &plan, &loaded, attended)?;
    if let Some((solver, _)) = context.catalogue.plugin(SOLVER) {
        bus.plug(AnalysisAdapter::new(solver, &plan.variant));
    }
    if has_human {
        plug_keeper(&mut bus, context, &plan, &loaded)?;
    }
    if let Some(path) = &plan.setup.record {
        bus.plug(Recorder::new(path, &plan.variant, bus.publisher())?);
    }
    if let Some(warning) = plan.warning {
        bus.publisher().notice(Notice::Failed(warning));
    }

    let (players, resumed) = match &plan.resumed {
        None => (loaded.players, None),
        Some((_, game)) => {
            let (position, _) = plan
                .variant
                .after(game.moves.iter().map(String::as_str))
                .map_err(|error| error.at("the unfinished game"))?;
            (
                game.order.iter().map(|&id| loaded.players[id].clone()).collect(),
                Some(position.history().to_vec()),
            )
        }
    };
    let (seats_fixed, seed) = (plan.setup.seats_fixed, plan.setup.bots.seed_or_random());
    let game = Match::new(MatchSetup {
        variant: plan.variant,
        players,
        seats_fixed,
        seed,
        opening: plan.opening,
        resumed,
        pauses: attended,
    })?;
    let timings = bus.run(game, run_for).map_err(with_game_so_far)?;
    if run_for.is_some() {
        output::note(&timings.to_string());
    }
    Ok(())
}

fn plug_bots(
    bus: &mut Bus,
    context: &Context,
    plan: &Plan,
    loaded: &LoadedPlayers,
    attended: bool,
) -> Result<()> {
    let (Context { catalogue, settings, defaults, .. }, Plan { setup, variant, .. }) =
        (context, plan);
    let conditions = Conditions { reloads: true, ..setup.bots.conditions() };
    let flags = same_conditions(&setup.game, variant, &setup.bots);
    for (player, bot) in loaded.players.iter().zip(&loaded.bots) {
        if let Some(bot) = bot {
            let factory = Reproducible::new(
                catalogue.bot_factory(bot, variant, &conditions)?,
                bot,
                variant,
                &setup.variant,
                &flags,
            );
            bus.plug(BotAdapter::player(player.id, &player.name, Arc::new(factory)));
        }
    }
    if attended {
        let adviser = catalogue
            .bot(&defaults.hint)
            .and_then(|bot| catalogue.bot_factory(&bot, variant, &conditions));
        bus.plug(BotAdapter::adviser(
            adviser.map_err(|error| settings.blame("play", "hint", error))?,
        ));
    }
    Ok(())
}

/// With no home folder there is nowhere to keep games, and no profile can be playing.
fn plug_keeper(
    bus: &mut Bus,
    context: &Context,
    plan: &Plan,
    loaded: &LoadedPlayers,
) -> Result<()> {
    let Some(home) = context.catalogue.home() else { return Ok(()) };
    let setup = SaveSetup {
        folder: home.data.clone(),
        ladder: context.settings.section("levels")?,
        profiles: loaded.profiles.clone(),
        setup: serde_json::to_value(&plan.setup)
            .map_err(|error| Error::bad_input(format!("--record: {error}")))?,
        resumed: plan.resumed.as_ref().map(|(slot, game)| (*slot, game.assisted.clone())),
    };
    bus.plug(SaveListener::new(setup, bus.publisher()).map_err(output::failure)?);
    Ok(())
}
