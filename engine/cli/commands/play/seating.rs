//! Who takes each seat.

use noughts_core::{Error, Player, Result};
use noughts_host::{BotSpec, Catalogue, PlayerSpec, VariantSpec, tell_apart};

use super::Args;
use crate::output;

pub struct Seating {
    pub specs: Vec<PlayerSpec>,
    /// `-p` gave every seat.
    pub fixed: bool,
}

/// `None` if the input ended while names were asked for.
pub fn arrange(
    args: &Args,
    variant: &VariantSpec,
    catalogue: &Catalogue,
    may_ask: bool,
    opponent: impl Fn() -> Result<BotSpec>,
) -> Result<Option<Seating>> {
    let mut specs =
        args.players.iter().map(|text| catalogue.player(text)).collect::<Result<Vec<_>>>()?;
    if may_ask && specs.is_empty() && args.game.seats.is_none() && variant.seats.clone().count() > 1
    {
        // A mistake in the variant should come before the questions, not after them.
        variant.build(None)?;
        let Some(names) = noughts_ui::plain::ask_names(&variant.seats).map_err(output::failure)?
        else {
            return Ok(None);
        };
        specs.extend(
            names.into_iter().map(|name| PlayerSpec::Human { name: Some(name), profile: None }),
        );
    }
    let seats = args.game.seats.unwrap_or(specs.len().max(*variant.seats.start()));
    if seats < specs.len() {
        return Err(Error::bad_input(format!(
            "-p gives {} players, but --seats is {seats}; leave --seats out",
            specs.len()
        )));
    } else if !variant.seats.contains(&seats) {
        variant.build(Some(seats))?;
    }
    if specs.len() < seats && !specs.iter().any(|spec| matches!(spec, PlayerSpec::Human { .. })) {
        specs.insert(0, PlayerSpec::Human { name: None, profile: None });
    }
    while specs.len() < seats {
        specs.push(PlayerSpec::Bot(Box::new(opponent()?)));
    }
    Ok(Some(Seating { specs, fixed: args.players.len() == seats }))
}

impl Seating {
    pub fn players(&self) -> Vec<Player> {
        let wanted = self.specs.iter().map(|spec| match spec {
            PlayerSpec::Human { name, profile } => {
                (name.as_deref().or(profile.as_deref()).unwrap_or("human"), None)
            }
            PlayerSpec::Bot(bot) => bot.name_and_path(),
        });
        let names = tell_apart(&wanted.collect::<Vec<_>>());
        let player = |(id, (name, spec))| Player {
            id,
            name,
            is_human: matches!(spec, &PlayerSpec::Human { .. }),
            profile: None,
            symbol: None,
        };
        names.into_iter().zip(&self.specs).enumerate().map(player).collect()
    }
}
