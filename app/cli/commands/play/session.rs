//! Gives the library's match its players, a front end and the stores, and runs it.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use noughts::{Engine, Error, Notice, Result};
use noughts_core::DeadGameAdapter;
use noughts_host::Conditions;
use noughts_host::record::RecordListener;
use noughts_profiles::{SaveListener, SaveSetup};
use noughts_ui::{Links, Options};
use noughts_web::Server;

use super::Context;
use super::current_game::{self, with_game_so_far};
use super::flow::Exit;
use super::plan::Plan;
use super::ratings::{BotRatings, rated_as};
use crate::reproduce::{Reproducible, same_conditions};
use crate::{output, screen};

/// The server that the match is played through.
pub(super) struct Network<'a> {
    pub(super) server: &'a Server,
    /// Only for a hosted game.
    pub(super) links: Option<&'a Links>,
    /// A failure to tell the page of.
    pub(super) news: Option<String>,
}

/// Whether its bots will play its variant.
pub(super) fn check(context: &Context, plan: &Plan) -> Result<()> {
    let mut bots = context.load(&plan.setup.players)?.into_iter().filter_map(|((_, bot), _)| bot);
    bots.try_for_each(|bot| {
        context.catalogue.bot_factory(&bot, &plan.variant, &plan.setup.bots.conditions()).map(drop)
    })
}

pub(super) fn play(
    engine: &Engine,
    context: &Context,
    plan: &Plan,
    network: Option<Network>,
    exit: &RefCell<Exit>,
) -> Result<()> {
    let Context { catalogue, settings, defaults, args, front_end, .. } = context;
    let Plan { setup, variant, .. } = plan;
    let (players, profiles): (Vec<_>, _) = context.load(&setup.players)?.into_iter().unzip();
    let has_human = players.iter().any(|(player, _)| player.is_human);
    let mut bots = players.iter().flat_map(|(_, bot)| bot);
    if args.learn && bots.all(|bot| bot.script().is_none()) {
        output::warn("`--learn` does nothing here, because only a bot in Lua can learn");
    }
    let run_for = args.run_for.map(Duration::from_secs_f64);
    let flags = same_conditions(catalogue, &setup.game, variant, &setup.bots);

    let (seed, is_hosted) = (setup.bots.seed_or_random(), setup.hosting.is_some());
    let mut game = engine.new_match(Arc::clone(variant)).seed(seed);
    game = game.on_event(|event, _| current_game::follow(event));
    // In a hosted game, the host gets no help that a guest does not.
    let gives_help = has_human && front_end.is_for_people && !is_hosted;
    if gives_help {
        game = game.hints_from(&defaults.hint).map_err(context.blame("hint"))?;
    }
    if has_human && front_end.is_for_people && network.is_none() {
        if players.len() > 2 {
            game = game.substitute(&defaults.opponent).map_err(context.blame("opponent"))?;
        }
        let editable =
            players.iter().filter(|(_, bot)| bot.iter().any(|it| it.script_path().is_some()));
        game.internal.setup.pauses_for = editable.map(|(player, _)| player.id).collect();
    }
    if front_end.name == "tui" {
        game = game.threats()?;
        if !is_hosted {
            game = game.background_listener(super::reviewing::analysis(catalogue, variant)?)?;
        }
    }
    if gives_help {
        game = game.listener(DeadGameAdapter::new(Arc::clone(variant)));
    }
    let ratings: BotRatings = settings.section("ratings")?;
    let bot_ratings =
        players.iter().map(|(_, bot)| ratings.of(bot.as_ref()?, &setup.bots)).collect();
    let own = &mut game.internal;
    (own.players, own.run_for) = (players, run_for);
    (own.setup.seats_fixed, own.setup.opening) = (setup.seats_fixed, plan.opening.clone());
    (own.setup.clock, own.setup.is_hosted) = (setup.clock, is_hosted);
    own.setup.time_source = Some(noughts_platform::clock::running_time);
    own.setup.claim_after =
        Duration::from_secs_f64(setup.hosting.as_ref().map_or(0.0, |it| it.claim_after));
    own.conditions = Conditions { reloads: true, learning: args.learn, ..setup.bots.conditions() };
    own.decorate = Some(Box::new(|factory, bot| {
        Arc::new(Reproducible::new(factory, bot, variant, &setup.variant, &flags))
    }));
    if let Some((_, resumed)) = &plan.resumed {
        let played = variant.after(resumed.moves.iter().map(String::as_str));
        let (position, _) = played.map_err(|error| error.at("the unfinished game"))?;
        own.setup.resumed = Some(position.history().to_vec());
        own.setup.resumed_clocks.clone_from(&resumed.clocks);
        (own.order, own.setup.handed_over) =
            (Some(resumed.order.clone()), resumed.handed_over.clone());
    }

    let bus = &mut own.bus;
    Exit::plug(exit, bus);
    let (screen, endless) = (&|| screen::config(settings), run_for.is_some());
    // It comes before the screen, so that a guest does not wait for the host's drawing.
    if let Some(Network { server, news, .. }) = &network {
        server.plug(bus, variant)?;
        news.iter().for_each(|news| bus.publisher().notice(Notice::Failed(news.clone())));
    }
    let links = network.as_ref().and_then(|network| network.links);
    (front_end.plug)(bus, &Options { screen, endless, links })?;

    // With no home folder there is nowhere to save games, and no profile can be playing.
    if let Some(home) = catalogue.home().filter(|_| has_human && !args.no_save) {
        let stored = serde_json::to_value(setup)
            .map_err(|error| Error::bad_input(format!("--record: {error}")))?;
        let is_new = is_hosted && plan.resumed.is_none();
        let setup = SaveSetup {
            folder: home.data.clone(),
            ladder: settings.section("levels")?,
            recipe: variant.recipe.clone(),
            profiles,
            bot_ratings,
            rated_as: rated_as(variant, &setup.game),
            lobby: is_new.then(|| plan.unplayed(seed, stored.clone())).transpose()?,
            setup: stored,
            resumed: plan.resumed.clone(),
        };
        bus.plug_background("store", Some(SaveListener::AHEAD), || SaveListener::new(setup))?;
    }
    if let Some(path) = &setup.record {
        let recorder = RecordListener::open(path, variant.recipe.clone())?;
        bus.plug_background("record", Some(RecordListener::AHEAD), || recorder)?;
    }
    if let Some(Err(error)) = context.store.get() {
        bus.publisher().notice(Notice::Failed(format!("{error}. You play as a guest.")));
    }

    let timings = game.run().map_err(with_game_so_far)?;
    run_for.inspect(|_| output::note(&timings.to_string()));
    Ok(())
}
