//! The start menu as numbered lists.

use std::io::{self, IsTerminal};

use noughts_core::text::printable;

use super::{WIDTH, ask_until, paragraph};
use crate::lines::write;
use crate::menu::{Answers, Choice, Item, Model};
use crate::saved::{Pick, SavedGames};
use crate::wording::wrapped;

const GAMES_LISTED: u32 = 15;

/// `None` if the user leaves.
pub fn menu(model: &mut dyn Model) -> io::Result<Option<Choice>> {
    write("Welcome to noughts. Type a number, Enter for the default, or quit.\n")?;
    model.warning().map_or(Ok(()), |warning| write(&paragraph(&warning)))?;
    let mut answers = Answers::default();
    loop {
        let (items, default) = answers.items(model);
        let can_start = items.iter().any(|item| matches!(item, Item::Start));
        write(&format!(
            "\n{}\n",
            if can_start { "Anyone else?".into() } else { answers.question() }
        ))?;
        let item = match pick(&items, default)? {
            Some(Item::NewProfile) => create_profile(model)?,
            Some(Item::Join) => ask_link()?,
            Some(Item::Guest) => ask_names(answers.first_guests_name(model))?,
            item => item.cloned(),
        };
        let Some(item) = item else { return Ok(None) };
        match answers.choose(item, model) {
            None => {}
            Some(Choice::Resume) => return Ok(Some(Choice::Resume)),
            choice => return write("\n").map(|()| choice),
        }
    }
}

/// The new player, or `NewProfile` again after a blank nickname. `None` if the user leaves.
fn create_profile(model: &mut dyn Model) -> io::Result<Option<Item>> {
    let nickname = ask_until("Nickname (blank to go back): ", |name| match name.is_empty() {
        true => Ok(Some(name)),
        false => model.check_nickname(&name).map(|()| Some(name)),
    })?;
    match nickname.as_deref() {
        None => Ok(None),
        Some("") => Ok(Some(Item::NewProfile)),
        Some(nickname) => ask_until("Symbol: X, O or any one character [X]: ", |symbol| {
            let create = || model.create_profile(nickname, &symbol).map(Item::Player);
            (symbol != "quit").then(create).transpose()
        }),
    }
}

/// Piped answers were written for a menu that did not ask this.
fn ask_names(first: Option<String>) -> io::Result<Option<Item>> {
    let ask = |question: &str, usual: String| {
        let question = format!(
            "{question} [{}]: ",
            if usual.is_empty() { "none".into() } else { printable(&usual) }
        );
        match io::stdin().is_terminal() {
            true => ask_until(&question, |name| {
                Ok(Some(if name.is_empty() { usual.clone() } else { name }))
            }),
            false => Ok(Some(String::new())),
        }
    };
    let first = first.map(|usual| ask("Your name", usual)).transpose()?;
    if first == Some(None) {
        return Ok(None);
    }
    Ok(ask("The guest's name", String::new())?
        .map(|name| Item::Named { first: first.flatten(), name }))
}

/// The newest saved games, of which one may be opened.
pub fn games(store: &dyn SavedGames) -> io::Result<Pick> {
    let rows = store.list("", None, None, GAMES_LISTED).map_err(io::Error::other)?;
    for row in rows.iter().rev() {
        write(&format!("{}- {}\n", row.number, printable(&row.label)))?;
    }
    write("`noughts games` lists the rest, and filters and deletes them.\n")?;
    let pick =
        ask_until("A number to resume or review, or Enter to go back: ", |answer| match &*answer {
            "" => Ok(Some(Pick::Menu)),
            "quit" | "q" => Ok(None),
            _ => {
                let row = rows.iter().find(|row| row.number.to_string() == answer);
                row.map(|row| Some(row.opened())).ok_or_else(|| "That is none of these.".to_owned())
            }
        });
    Ok(pick?.unwrap_or(Pick::Quit))
}

/// As [`create_profile`].
fn ask_link() -> io::Result<Option<Item>> {
    let ask = |question| ask_until(question, |text| Ok(Some(text)));
    Ok(match ask("The link that the host sent you (blank to go back): ")? {
        Some(link) if !link.is_empty() => ask("Your name: ")?.map(|name| Item::Link { link, name }),
        blank => blank.map(|_| Item::Join),
    })
}

fn pick(items: &[Item], default: usize) -> io::Result<Option<&Item>> {
    for (number, (_, label)) in (1..).zip(items.iter().map(Item::name_and_label)) {
        let label = wrapped(&printable(&label), WIDTH - 4).replace('\n', "\n    ");
        write(&format!("{number}- {label}\n"))?;
    }
    ask_until(&format!("Your choice [{}]: ", default + 1), |answer| {
        let answer = answer.to_lowercase();
        let numbered = answer.parse().ok().and_then(|it: usize| items.get(it.checked_sub(1)?));
        let named = items.iter().find(|item| item.name_and_label().0.to_lowercase() == answer);
        match (answer.as_str(), numbered.or(named)) {
            ("", _) => Ok(items.get(default)),
            (_, item @ Some(_)) | ("quit" | "q" | "exit", item) => Ok(item),
            _ => Err(format!("Type a number from 1 to {}.", items.len())),
        }
    })
}
