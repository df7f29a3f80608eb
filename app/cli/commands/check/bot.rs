//! Has a bot play seeded games against random moves, from every seat.

use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts_core::text::counted;
use noughts_core::{
    BotFactory, BotObserver, Conclusion, Error, ErrorKind, Frame, NoObserver, Played, Result,
    Seating, Variant, seeds,
};
use noughts_host::{BotSpec, Catalogue, Conditions, Settings, Timing};
use noughts_sdk::{Position, Rng, Seat};
use serde::Deserialize;

use super::apart::watching;
use super::{Args, at_fault};
use crate::commands::show::picture;
use crate::flags::GameFlags;
use crate::output::BotOutput;
use crate::reproduce::{Reproducible, same_conditions};

const GAMES: u32 = 20;
/// Unless `--games` is given, a bot that has had two games begins no more after this.
const PATIENCE: Duration = Duration::from_secs(3);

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
        if args.games.is_none() && number >= 2 && started.elapsed() > PATIENCE {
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
        let variant = watching(|_| flags.variant(catalogue, name))?;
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
                &same_conditions(flags, &variant, &args.bots),
            );
            Ok(Entry { variant_name: name.to_owned(), variant, factory })
        }))
    };
    let first = match &args.variant {
        Some(name) => name.clone(),
        None => Settings::load(catalogue)?.section::<Play>("play")?.variant,
    };
    enter(&first, &args.game)?.or_else(|refusal| {
        let names = catalogue.shelved_variants();
        match names.iter().find_map(|name| enter(name, &GameFlags::default()).ok()?.ok()) {
            Some(entry) if args.variant.is_none() => Ok(entry),
            Some(_) => Err(refusal),
            None if bot
                .origin
                .path()
                .is_some_and(|path| refusal.message.contains(&format!("{}:", path.display()))) =>
            {
                Err(at_fault(refusal))
            }
            None => Err(Error::bot(format!(
                "{refusal}\nIt takes no installed variant; name one that it plays with `--variant`."
            ))),
        }
    })
}

impl Entry {
    /// Gives the bot's score.
    fn play(&self, name: &str, seat: Seat, seed: u64, observer: &dyn BotObserver) -> Result<i32> {
        let Variant { game, notation, .. } = &*self.variant;
        let names: Vec<_> = (0..game.seats())
            .map(|other| if other == seat { name } else { "random" }.to_owned())
            .collect();
        let seating = Seating { seat, names: &names, seed, observer };
        let mut bot = self.factory.begin(&seating).map_err(|failure| failure.naming_bot(name))?;
        let (mut position, mut played, mut rng) = (Position::start(game)?, Vec::new(), Rng(seed));
        loop {
            if let Some(outcome) = position.outcome() {
                bot.end(&position, &Conclusion::from(outcome));
                return Ok(outcome.winners.score(seat));
            }
            let mv = if position.turn() == Some(seat) {
                match bot.choose(&position, observer) {
                    Ok(answer) => answer.mv,
                    Err(failure) => {
                        let board = picture(&self.variant, &Frame::of(&position)?, played);
                        return Err(Error::bot(format!("{}\n{board}", failure.naming_bot(name))));
                    }
                }
            } else {
                let moves = position.moves()?;
                moves[rng.below(moves.len())]
            };
            played.push(Played::make(&mut position, mv, notation)?);
        }
    }
}
