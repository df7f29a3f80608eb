//! Gives the library's match its players, a front end and the stores, and runs it.

use std::sync::Arc;
use std::time::Duration;

use noughts::{Error, Notice, Result};
use noughts_core::Bus;
use noughts_host::Conditions;
use noughts_host::record::RecordListener;
use noughts_lab::analysis::AnalysisAdapter;
use noughts_profiles::{Profile, SaveListener, SaveSetup};

use super::Context;
use super::plan::Plan;
use super::seating::LoadedPlayers;
use super::so_far::{SoFar, with_game_so_far};
use crate::reproduce::{Reproducible, same_conditions};
use crate::{SOLVER, output};

pub(super) fn play(context: &Context, plan: Plan) -> Result<()> {
    let (Context { engine, catalogue, settings, defaults, args }, Plan { setup, variant, .. }) =
        (context, &plan);
    let LoadedPlayers { players, profiles } = LoadedPlayers::load(&setup.players, catalogue)?;
    let has_human = players.iter().any(|(player, _)| player.is_human);
    let (front_end, run_for) = (context.front_end(), args.run_for.map(Duration::from_secs_f64));
    let flags = same_conditions(catalogue, &setup.game, variant, &setup.bots);

    let mut game = engine.new_match(Arc::clone(variant)).seed(setup.bots.seed_or_random());
    if has_human && front_end.is_for_people {
        let blame = |key| move |error| settings.blame("play", key, error);
        game = game.hints_from(&defaults.hint).map_err(blame("hint"))?;
        if players.len() > 2 {
            game = game.substitute(&defaults.opponent).map_err(blame("opponent"))?;
        }
        let editable =
            players.iter().filter(|(_, bot)| bot.iter().any(|it| it.script_path().is_some()));
        game.internal.setup.pauses_for = editable.map(|(player, _)| player.id).collect();
    }
    if context.is_full_screen() {
        game = game.threats()?;
        if let Some((solver, _)) = catalogue.plugin(SOLVER) {
            game = game
                .background_listener(AnalysisAdapter::new(solver.clone(), Arc::clone(variant)))?;
        }
    }
    let own = &mut game.internal;
    (own.players, own.run_for) = (players, run_for);
    (own.setup.seats_fixed, own.setup.opening) = (setup.seats_fixed, plan.opening.clone());
    own.conditions = Conditions { reloads: true, ..setup.bots.conditions() };
    own.decorate = Some(Box::new(|factory, bot| {
        Arc::new(Reproducible::new(factory, bot, variant, &setup.variant, &flags))
    }));
    if let Some((_, resumed)) = &plan.resumed {
        let played = variant.after(resumed.moves.iter().map(String::as_str));
        let (position, _) = played.map_err(|error| error.at("the unfinished game"))?;
        own.setup.resumed = Some(position.history().to_vec());
        (own.order, own.setup.handed_over) =
            (Some(resumed.order.clone()), resumed.handed_over.clone());
    }

    (front_end.plug)(
        &mut own.bus,
        &noughts_ui::Options {
            screen: &|| crate::screen::config(settings),
            endless: run_for.is_some(),
        },
    )?;
    own.bus.plug(SoFar);

    plug_stores(&mut own.bus, context, &plan, (has_human && !args.no_save).then_some(profiles))?;
    plan.warning.iter().for_each(|text| own.bus.publisher().notice(Notice::Failed(text.clone())));

    let timings = game.run().map_err(with_game_so_far)?;
    run_for.inspect(|_| output::note(&timings.to_string()));
    Ok(())
}

/// The game is saved if there are `profiles`, which has one entry for each player.
fn plug_stores(
    bus: &mut Bus,
    context: &Context,
    plan: &Plan,
    profiles: Option<Vec<Option<Profile>>>,
) -> Result<()> {
    // With no home folder there is nowhere to keep games, and no profile can be playing.
    if let (Some(profiles), Some(home)) = (profiles, context.catalogue.home()) {
        let setup = SaveSetup {
            folder: home.data.clone(),
            ladder: context.settings.section("levels")?,
            recipe: plan.variant.recipe.clone(),
            profiles,
            setup: serde_json::to_value(&plan.setup)
                .map_err(|error| Error::bad_input(format!("--record: {error}")))?,
            resumed: plan.resumed.clone(),
        };
        bus.plug_background("store", Some(SaveListener::AHEAD), || SaveListener::new(setup))?;
    }
    if let Some(path) = &plan.setup.record {
        let recorder = RecordListener::open(path, plan.variant.recipe.clone())?;
        bus.plug_background("record", Some(RecordListener::AHEAD), || recorder)?;
    }
    Ok(())
}
