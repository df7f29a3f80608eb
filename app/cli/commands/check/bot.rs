//! Has a bot play seeded games against random moves, from every seat.

use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts_core::text::counted;
use noughts_core::{
    BotFactory, BotObserver, Error, ErrorKind, Frame, NoObserver, Reason, Referee, Result, Seating,
    Variant, names_around, seeds,
};
use noughts_host::{BotSpec, Catalogue, Conditions, Settings, Timing, with_hang_check};
use noughts_sdk::{Rng, Seat};
use serde::Deserialize;

use super::{Args, at_fault};
use crate::commands::show::picture;
use crate::flags::GameFlags;
use crate::output::BotOutput;
use crate::reproduce::{Reproducible, same_conditions};

const GAMES: u32 = 20;
/// Unless `--games` is given, a bot that has had two games begins no more after this.
const USUAL_TIME: Duration = Duration::from_secs(3);

/// A bot that is set up for a variant.
struct Entry {
    variant_name: String,
    variant: Arc<Variant>,
    factory: Reproducible,
}

pub(super) fn check(text: &str, args: &Args, catalogue: &Catalogue) -> Result<String> {
    let bot = catalogue.bot(text).map_err(at_fault)?;
    let entry = find_game(&bot, args, catalogue)?;
    let (started, seats) = (Instant::now(), entry.variant.game.seats());
    let [mut losses, mut draws, mut wins] = [0; 3];
    for number in 0..args.games.unwrap_or(GAMES) as usize {
        if args.games.is_none() && number >= 2 && started.elapsed() > USUAL_TIME {
            break;
        }
        // What a bot prints is shown for one game, which is enough to see that it does.
        let observer: &dyn BotObserver = if number == 0 { &BotOutput } else { &NoObserver };
        match entry.play(
            &bot.name,
            number % seats,
            seeds::for_game(args.seed(), number as u64),
            observer,
        )? {
            1 => wins += 1,
            0 => draws += 1,
            _ => losses += 1,
        }
    }
    let games = counted(wins + draws + losses, "game");
    Ok(format!(
        "A bot. In {games} of {} against random moves it won {wins}, drew {draws} and lost {losses}.",
        entry.variant_name
    ))
}

/// The variant that was asked for, or else the default or the first that the bot does not refuse.
/// One that refuses them all, as it will with a wrong option, is at fault.
fn find_game(bot: &BotSpec, args: &Args, catalogue: &Catalogue) -> Result<Entry> {
    #[derive(Deserialize)]
    struct Play {
        variant: String,
    }
    let conditions = Conditions { timing: Timing::Cpu, ..args.bots.conditions() };
    // The outer error is the variant's, and the inner one the bot's refusal of it.
    let enter = |name: &str, flags: &GameFlags| -> Result<Result<Entry>> {
        let variant = with_hang_check(|_| flags.variant(catalogue, name))?;
        Ok(catalogue.bot_factory(bot, &variant, &conditions).and_then(|factory| {
            let names = vec![bot.name.clone(); variant.game.seats()];
            let seating =
                Seating { seat: 0, names: &names, seed: args.seed(), observer: &NoObserver };
            if let Err(refusal @ Error { kind: ErrorKind::BadInput, .. }) = factory.begin(&seating)
            {
                return Err(refusal.naming_bot(&bot.name));
            }
            let factory = Reproducible::new(
                factory,
                bot,
                &variant,
                name,
                &same_conditions(catalogue, flags, &variant, &args.bots),
            );
            Ok(Entry { variant_name: name.to_owned(), variant, factory })
        }))
    };
    let first = match &args.variant {
        Some(name) => name.clone(),
        None => Settings::load(catalogue)?.section::<Play>("play")?.variant,
    };
    let is_about_its_files = |refusal: &Error| {
        let files = [bot.origin.path().map(ToOwned::to_owned), catalogue.memory_path(bot)];
        files.iter().flatten().any(|file| refusal.message.contains(&format!("{}:", file.display())))
    };
    enter(&first, &args.game)?.or_else(|refusal| {
        let names = catalogue.variant_names();
        match names.iter().find_map(|name| enter(name, &GameFlags::default()).ok()?.ok()) {
            Some(entry) if args.variant.is_none() => Ok(entry),
            Some(_) => Err(refusal),
            None if is_about_its_files(&refusal) => Err(at_fault(refusal)),
            None => Err(Error::bot(format!(
                "{refusal}\nIt takes no installed variant; name one that it plays with `--variant`."
            ))),
        }
    })
}

impl Entry {
    /// Gives the bot's score.
    fn play(&self, name: &str, seat: Seat, seed: u64, observer: &dyn BotObserver) -> Result<i32> {
        let names = names_around(name, seat, "random", &self.variant);
        let mut bot = self
            .factory
            .begin(&Seating { seat, names: &names, seed, observer })
            .map_err(|error| error.naming_bot(name))?;
        let (mut referee, mut rng) = (Referee::new(&self.variant, &[])?, Rng(seed));
        let ended = referee.run(|mover, position| {
            if mover == seat {
                return bot.choose(position, observer).map(Some);
            }
            let moves = position.moves()?;
            Ok(Some(moves[rng.below(moves.len())].into()))
        });
        let (ended, end) = (ended.map_err(|error| error.naming_bot(name))?, referee.position());
        let Some(conclusion) = ended else { return Ok(0) };
        if let Reason::Forfeit { detail, .. } = &conclusion.reason {
            let board =
                picture(&self.variant, &Frame::of(end)?, self.variant.played(end.history())?);
            return Err(Error::bot(detail).naming_bot(name).and(board));
        }
        bot.end(end, &conclusion);
        Ok(conclusion.winners.score(seat))
    }
}
