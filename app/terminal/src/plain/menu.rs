//! The start menu as numbered lists.

use std::io;

use noughts_core::text::printable;

use super::{WIDTH, ask, paragraph};
use crate::lines::write;
use crate::menu::{Choice, Entry, Model};
use crate::wording::{sentence, wrapped};

enum Stop {
    Quit,
    Failed(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

const NEW_PROFILE: &str = "A new profile";

/// `None` if the user leaves.
pub fn menu(model: &mut dyn Model) -> io::Result<Option<Choice>> {
    match choose(model) {
        Ok(choice) => Ok(Some(choice)),
        Err(Stop::Quit) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

fn choose(model: &mut dyn Model) -> Result<Choice, Stop> {
    write("Welcome to noughts. Type a number, Enter for the default, or quit.\n")?;
    if let Some(warning) = model.warning() {
        write(&paragraph(&warning))?;
    }
    let mut people = model.profiles();
    people.push(Entry::guest());
    let resume = model.unfinished().map(|game| format!("Go on with {game}"));
    let Some(first) = pick_player(model, "Who is playing?", &people, people.len() - 1, resume)?
    else {
        return Ok(Choice::Resume);
    };

    let mut variants = model.variants();
    let rows: Vec<_> = variants
        .iter()
        .map(|variant| (variant.name.as_str(), format!("{} ({})", variant.title, variant.name)))
        .collect();
    let variant = variants.swap_remove(pick("Which game?", &rows, 0)?);

    let mut players = vec![first];
    while players.len() < *variant.seats.end() {
        let (opponents, default) = model.opponents(&players);
        let enough =
            (players.len() >= *variant.seats.start()).then(|| "Nobody else: start".to_owned());
        let (title, default) = if enough.is_some() {
            ("Anyone else?", usize::MAX)
        } else {
            ("Against whom?", default)
        };
        match pick_player(model, title, &opponents, default, enough)? {
            Some(player) => players.push(player),
            None => break,
        }
    }
    write("\n")?;
    Ok(Choice::Play { variant: variant.name, players })
}

/// `None` for `last`, a further row. A default past the end of the list means that row.
fn pick_player(
    model: &mut dyn Model,
    title: &str,
    entries: &[Entry],
    default: usize,
    last: Option<String>,
) -> Result<Option<Entry>, Stop> {
    let mut rows: Vec<_> =
        entries.iter().map(|entry| (entry.name.as_str(), entry.label.clone())).collect();
    let can_create = model.warning().is_none();
    rows.extend(can_create.then(|| ("new", NEW_PROFILE.to_owned())));
    rows.extend(last.map(|label| ("", label)));
    loop {
        let index = pick(title, &rows, default.min(rows.len() - 1))?;
        if index != entries.len() || !can_create {
            return Ok(entries.get(index).cloned());
        } else if let Some(created) = create_profile(model)? {
            return Ok(Some(created));
        }
    }
}

/// `None` after a blank nickname.
fn create_profile(model: &mut dyn Model) -> Result<Option<Entry>, Stop> {
    let nickname = loop {
        let nickname = ask("Nickname (blank to go back): ")?.ok_or(Stop::Quit)?;
        match model.check_nickname(&nickname) {
            _ if nickname.is_empty() => return Ok(None),
            Ok(()) => break nickname,
            Err(why) => write(&paragraph(&sentence(&why)))?,
        }
    };
    loop {
        let symbol = ask("Symbol: X, O or any one character [X]: ")?
            .filter(|symbol| symbol != "quit")
            .ok_or(Stop::Quit)?;
        match model.create_profile(&nickname, &symbol) {
            Ok(entry) => return Ok(Some(entry)),
            Err(why) => write(&paragraph(&sentence(&why)))?,
        }
    }
}

/// Each row is a name, which may be typed in place of its number, and a label.
fn pick(title: &str, rows: &[(&str, String)], default: usize) -> Result<usize, Stop> {
    let list: String = rows
        .iter()
        .zip(1..)
        .map(|((_, label), number)| {
            format!("{number}- {}\n", wrapped(&printable(label), WIDTH - 4).replace('\n', "\n    "))
        })
        .collect();
    write(&format!("\n{title}\n{list}"))?;
    loop {
        let answer =
            ask(&format!("Your choice [{}]: ", default + 1))?.ok_or(Stop::Quit)?.to_lowercase();
        let numbered = answer
            .parse::<usize>()
            .ok()
            .filter(|number| (1..=rows.len()).contains(number))
            .map(|number| number - 1);
        match numbered.or_else(|| rows.iter().position(|(name, _)| name.to_lowercase() == answer)) {
            _ if answer.is_empty() => return Ok(default),
            Some(index) => return Ok(index),
            None if matches!(answer.as_str(), "quit" | "q" | "exit") => return Err(Stop::Quit),
            None => write(&format!("Type a number from 1 to {}.\n", rows.len()))?,
        }
    }
}
