//! A game that is ready to be played, and what is stored so that it can be taken up again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use noughts_core::{Error, Result, Variant};
use noughts_host::VariantSpec;
use noughts_profiles::Unfinished;
use noughts_sdk::Move;
use noughts_ui::menu::Entry;
use serde::{Deserialize, Serialize};

use super::Context;
use super::seating::{LoadedPlayers, Occupant, SeatAssigner};
use crate::commands::profiles::open_store;
use crate::flags::{BotFlags, GameFlags};

/// Stored with an unfinished game, so its fields are part of the database's format.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    /// As the user named it.
    pub(super) variant: String,
    pub(super) game: GameFlags,
    pub(super) bots: BotFlags,
    pub(super) players: Vec<Occupant>,
    /// `-p` gave every seat.
    pub(super) seats_fixed: bool,
    pub(super) record: Option<PathBuf>,
    /// The current folder, which paths in the other fields count from.
    folder: Option<String>,
}

pub(super) struct Plan {
    pub(super) setup: Setup,
    pub(super) variant: Arc<Variant>,
    pub(super) opening: Vec<Move>,
    pub(super) resumed: Option<(i64, Unfinished)>,
    /// For the front end to show.
    pub(super) warning: Option<String>,
}

impl Plan {
    /// `None` if the input ended while names were asked for.
    pub(super) fn from_flags(context: &Context) -> Result<Option<Self>> {
        let Context { args, catalogue, settings, defaults, .. } = context;
        let name = args.variant.as_deref().unwrap_or(&defaults.variant);
        let blame = |error| {
            if args.variant.is_none() { settings.blame("play", "variant", error) } else { error }
        };
        let spec = catalogue.variant(name, &args.game.set).map_err(blame)?;
        let mut assigner = SeatAssigner::new(context);
        assigner
            .arrange(&spec)?
            .map(|players| Self::new(context, name, &spec, players, assigner))
            .transpose()
    }

    pub(super) fn from_menu(context: &Context, variant: &str, entries: &[Entry]) -> Result<Self> {
        let mut assigner = SeatAssigner::new(context);
        let players =
            entries.iter().map(|entry| assigner.occupant(&entry.player)).collect::<Result<_>>()?;
        Self::new(context, variant, &context.catalogue.variant(variant, &[])?, players, assigner)
    }

    fn new(
        context: &Context,
        name: &str,
        spec: &VariantSpec,
        players: Vec<Occupant>,
        assigner: SeatAssigner,
    ) -> Result<Self> {
        let args = &context.args;
        let variant = Arc::new(spec.build(Some(players.len()))?);
        let setup = Setup {
            variant: name.to_owned(),
            game: args.game.clone(),
            bots: args.bots.clone(),
            seats_fixed: args.players.len() == players.len(),
            players,
            record: args.record.clone(),
            folder: current_folder(),
        };
        let opening = args.moves.play(&variant)?.0.history().to_vec();
        Ok(Self { setup, variant, opening, resumed: None, warning: assigner.warning })
    }

    pub(super) fn resumed(context: &Context) -> Result<Self> {
        let none = || {
            Error::bad_input("there is no unfinished game to go on with; `noughts play` starts one")
        };
        let (slot, recipe, mut game) =
            open_store(context.catalogue)?.last_unfinished()?.ok_or_else(none)?;
        let unreadable =
            || Error::bad_input("the unfinished game is damaged, and cannot be taken up");
        let mut setup = Setup::deserialize(&game.setup).map_err(|_| unreadable())?;
        let seats = 0..recipe.seats;
        if setup.players.len() != recipe.seats
            || game.order.len() != recipe.seats
            || !seats.into_iter().all(|id| game.order.contains(&id))
        {
            return Err(unreadable());
        }
        let (given, stored) = (&context.args.bots, setup.bots);
        setup.bots = BotFlags {
            time: given.time.or(stored.time),
            nodes: given.nodes.or(stored.nodes),
            threads: given.threads.or(stored.threads),
            seed: given.seed.or(Some(game.seed)),
            no_helpers: given.no_helpers || stored.no_helpers,
        };
        let variant = Arc::new(context.catalogue.rebuild(&recipe)?);
        // Its paths count from its own folder, and those on this command line from the current one.
        let whole = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let stored_record = setup
            .folder
            .as_ref()
            .zip(setup.record.take())
            .map(|(folder, path)| Path::new(folder).join(path));
        setup.record = context.args.record.as_ref().map(whole).or(stored_record);
        let mut assigner = SeatAssigner::new(context);
        if context.args.players.is_empty() {
            enter(setup.folder.as_deref());
            LoadedPlayers::load(&setup.players, context.catalogue).map_err(|error| {
                let place = format!("the unfinished game, begun in {}", setup.folder.as_deref().unwrap_or("another folder"));
                Error::bad_input(format!("{place}: {error}\nTo go on with other players, add a -p for every seat to `noughts play --resume`."))
            })?;
        } else if context.args.players.len() == recipe.seats {
            let given = context.args.players.iter().map(|text| assigner.occupant(text));
            let given: Vec<_> = given.collect::<Result<_>>()?;
            game.set_up |= !given.iter().eq(game.order.iter().map(|&id| &setup.players[id]));
            setup.players = given;
            game.handed_over.retain(|_| !game.set_up);
            (setup.seats_fixed, setup.folder, game.order) =
                (true, current_folder(), (0..recipe.seats).collect());
        } else {
            return Err(Error::bad_input(format!(
                "the unfinished game has {} seats; give a -p for every one, or for none",
                recipe.seats
            )));
        }
        Ok(Self {
            setup,
            variant,
            opening: Vec::new(),
            resumed: Some((slot, game)),
            warning: assigner.warning,
        })
    }
}

fn current_folder() -> Option<String> {
    std::env::current_dir().ok()?.to_str().map(String::from)
}

/// If the folder has gone, a file of the same name in this one must not stand in for a player's.
fn enter(folder: Option<&str>) {
    if folder.is_none_or(|folder| std::env::set_current_dir(folder).is_err()) {
        let _ = std::env::set_current_dir("/");
    }
}
