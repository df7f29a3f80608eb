//! A game that is ready to be played, and what is stored so that it can be resumed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use noughts_core::{Error, Player, Result, Table, TimeControl, Variant};
use noughts_host::VariantSpec;
use noughts_profiles::{Progress, Unfinished};
use noughts_sdk::Move;
use noughts_ui::menu::Entry;
use serde::{Deserialize, Serialize};

use super::hosting::Hosting;
use super::ratings::BotRatings;
use super::seating::Seated;
use super::{Args, Context};
use crate::flags::{BotFlags, GameFlags};

/// Stored with an unfinished game, so its fields are part of the database's format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Setup {
    /// As the user named it.
    pub(super) variant: String,
    pub(super) game: GameFlags,
    pub(super) bots: BotFlags,
    pub(super) players: Vec<Seated>,
    /// `-p` gave every seat.
    pub(super) seats_fixed: bool,
    pub(super) record: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) clock: Option<TimeControl>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) hosting: Option<Hosting>,
    /// The current folder, which paths in the other fields are relative to.
    folder: Option<String>,
}

impl Setup {
    fn new(args: &Args, variant: &str, players: Vec<Seated>) -> Self {
        Self {
            variant: variant.to_owned(),
            game: args.game.clone(),
            bots: args.bots.clone(),
            seats_fixed: args.players.len() == players.len(),
            players,
            record: args.record.clone(),
            clock: args.clock.clock,
            hosting: None,
            folder: current_folder(),
        }
    }
}

/// An unfinished game's players, by seat.
pub fn names_in(game: &Unfinished) -> Vec<String> {
    if !game.names.is_empty() {
        return game.names.clone();
    }
    let players = Setup::deserialize(&game.setup).map(|setup| setup.players).unwrap_or_default();
    game.order.iter().map(|&id| players.get(id).map_or("?", Seated::name).to_owned()).collect()
}

pub(super) struct Plan {
    pub(super) setup: Setup,
    pub(super) variant: Arc<Variant>,
    pub(super) opening: Vec<Move>,
    pub(super) resumed: Option<(i64, Unfinished)>,
}

impl Plan {
    /// `None` if the input ended while names were asked for.
    pub(super) fn from_flags(context: &Context) -> Result<Option<Self>> {
        let given = context.args.variant.as_deref();
        let name = given.unwrap_or(&context.defaults.variant);
        let blame = |error| if given.is_none() { context.blame("variant")(error) } else { error };
        let spec = context.catalogue.variant(name, &context.args.game.set).map_err(blame)?;
        let players = context.fill_seats(&spec)?;
        players.map(|players| Self::new(&context.args, name, &spec, players)).transpose()
    }

    pub(super) fn from_menu(context: &Context, variant: &str, entries: &[Entry]) -> Result<Self> {
        let players = context.entries(entries)?;
        Self::new(&context.args, variant, &context.catalogue.variant(variant, &[])?, players)
    }

    fn new(args: &Args, name: &str, spec: &VariantSpec, players: Vec<Seated>) -> Result<Self> {
        let variant = Arc::new(spec.build(Some(players.len()))?);
        let opening = args.moves.play(&variant)?.0.history().to_vec();
        Ok(Self { setup: Setup::new(args, name, players), variant, opening, resumed: None })
    }

    /// The person and the flags of an earlier game, with another variant and opponent.
    pub(super) fn chosen(
        context: &Context,
        earlier: Option<&Self>,
        name: &str,
        opponent: &str,
    ) -> Result<Self> {
        let variant = Arc::new(context.catalogue.variant(name, &[])?.build(None)?);
        let mut players = context.players(&vec![opponent.to_owned(); variant.game.seats()])?;
        players[0] = Self::person_of(context, earlier)?;
        let (game, seats_fixed) = Default::default();
        let setup = Setup { game, seats_fixed, ..Setup::new(&context.args, name, players) };
        Ok(Self { setup, variant, opening: Vec::new(), resumed: None })
    }

    /// A game after the table's opening. Its bots keep their seats, if they are known and just one
    /// seat is a person's. Otherwise the person takes the seat that is to move.
    pub(super) fn against_bot(
        context: &Context,
        earlier: Option<&Self>,
        variant: &Arc<Variant>,
        table: &Table,
    ) -> Result<Self> {
        // A record's names are a stranger's text, so none is read as a path or a command.
        let ratings: BotRatings = context.settings.section("ratings")?;
        let installed = context.catalogue.bots().into_iter().map(|bot| bot.name);
        let known = installed.chain(ratings.ladder().map(|(text, _)| text)).collect_vec();
        let bot_of = |player: &Player| match earlier {
            Some(plan) => {
                plan.setup.players.get(player.id).filter(|it| matches!(it, Seated::Bot(_))).cloned()
            }
            None => known.contains(&player.name).then(|| Seated::Bot(player.name.clone())),
        };
        let (bots, opening) = (
            table.players.iter().map(bot_of).collect_vec(),
            table.opening.iter().map(|it| it.mv).collect_vec(),
        );
        let only = bots.iter().positions(Option::is_none).exactly_one().ok();
        let seat = only.or(variant.committed(&opening)?.turn()).unwrap_or(0);
        let mut players = bots
            .into_iter()
            .map(|bot| bot.unwrap_or_else(|| Seated::Bot(context.defaults.opponent.clone())))
            .collect_vec();
        players[seat] = match only {
            Some(seat) if earlier.is_none() => {
                Seated::Human { name: table.players[seat].name.clone(), profile: None }
            }
            _ => Self::person_of(context, earlier)?,
        };
        let name = earlier.map_or(&variant.recipe.name, |it| &it.setup.variant);
        let setup =
            Setup { seats_fixed: !opening.is_empty(), ..Setup::new(&context.args, name, players) };
        Ok(Self { setup, variant: Arc::clone(variant), opening, resumed: None })
    }

    fn person_of(context: &Context, earlier: Option<&Self>) -> Result<Seated> {
        let person = earlier.and_then(|it| {
            it.setup.players.iter().find(|player| matches!(player, Seated::Human { .. }))
        });
        person.cloned().map_or_else(|| Ok(context.entries(&[Entry::guest()])?.remove(0)), Ok)
    }

    /// The game as it is stored before it has begun.
    pub(super) fn unplayed(&self, seed: u64, setup: serde_json::Value) -> Result<Unfinished> {
        let moves =
            self.variant.played(&self.opening)?.into_iter().map(|played| played.name).collect();
        let (assisted, handed_over, clocks, names) = Default::default();
        let (order, set_up) = ((0..self.setup.players.len()).collect(), !self.opening.is_empty());
        Ok(Unfinished {
            seed,
            moves,
            order,
            assisted,
            set_up,
            handed_over,
            clocks,
            names,
            is_hosted: true,
            setup,
        })
    }

    /// With no `number`, the one that was played last.
    pub(super) fn resumed(context: &Context, number: Option<i64>) -> Result<Self> {
        let (args, is_hosted) = (&context.args, context.host.is_some());
        if is_hosted && !args.players.is_empty() {
            return Err(Error::bad_input(
                "a hosted game goes on with the same players; leave -p out",
            ));
        }
        let last = context.store()?.last_unfinished(is_hosted)?;
        let none = match is_hosted {
            true => "there is no unfinished hosted game to continue; `noughts host` starts one",
            false if last.is_none() && context.store()?.last_unfinished(true)?.is_some() => {
                "the unfinished game was hosted; `noughts host --resume` continues it"
            }
            false => "there is no unfinished game to continue; `noughts play` starts one",
        };
        let slot = number.or(last).ok_or_else(|| Error::bad_input(none))?;
        let ((saved, recipe), refuse) =
            (context.store()?.game(slot)?, |why| Err(Error::bad_input(why)));
        let damaged = || Error::bad_input("the unfinished game is damaged, and cannot be resumed");
        let (seats, mut game) = match saved.progress {
            Progress::Unfinished(game) if game.is_hosted == is_hosted => (recipe.seats, game),
            Progress::Unfinished(_) => {
                let command = if is_hosted { "play" } else { "host" };
                return refuse(format!(
                    "`noughts {command} --resume --game {slot}` continues that game"
                ));
            }
            Progress::Finished(_) => {
                return refuse(format!(
                    "game {slot} is finished; `noughts review --game {slot}` shows it"
                ));
            }
            Progress::Damaged => return Err(damaged()),
        };
        let mut setup = Setup::deserialize(&game.setup).map_err(|_| damaged())?;
        if setup.players.len() != seats || !game.order.iter().copied().sorted().eq(0..seats) {
            return Err(damaged());
        }
        let (given, stored) = (&args.bots, setup.bots);
        setup.bots = BotFlags {
            time: given.time.or(stored.time),
            nodes: given.nodes.or(stored.nodes),
            threads: given.threads.or(stored.threads),
            seed: given.seed.or(Some(game.seed)),
            no_helpers: given.no_helpers || stored.no_helpers,
        };
        let variant = Arc::new(context.catalogue.rebuild(&recipe)?);
        // Its paths are relative to its own folder, and those on this command line to the current one.
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let folder = setup.folder.as_deref();
        let stored = folder.zip(setup.record).map(|(folder, path)| Path::new(folder).join(path));
        setup.record = args.record.as_ref().map(absolute).or(stored);
        if args.players.is_empty() {
            // If the folder is gone, a file of the same name in this one must not be loaded instead.
            if folder.is_none_or(|folder| std::env::set_current_dir(folder).is_err()) {
                let _ = std::env::set_current_dir("/");
            }
            context.load(&setup.players).map_err(|error| {
                let folder = folder.unwrap_or("another folder");
                Error::bad_input(format!("the unfinished game, begun in {folder}: {error}\nTo continue with other players, add a -p for every seat to `noughts play --resume`."))
            })?;
        } else if args.players.len() == seats {
            let given = context.players(&args.players)?;
            game.set_up |= !given.iter().eq(game.order.iter().map(|&id| &setup.players[id]));
            game.handed_over.retain(|_| !game.set_up);
            game.order = (0..seats).collect();
            setup = Setup { players: given, seats_fixed: true, folder: current_folder(), ..setup };
        } else {
            return Err(Error::bad_input(format!(
                "the unfinished game has {seats} seats; give a -p for every one, or for none"
            )));
        }
        Ok(Self { setup, variant, opening: Vec::new(), resumed: Some((slot, game)) })
    }
}

fn current_folder() -> Option<String> {
    std::env::current_dir().ok()?.to_str().map(String::from)
}
