//! The start menu as numbered lists.

use std::io;

use noughts_core::text::printable;

use super::{WIDTH, ask_until, paragraph};
use crate::lines::write;
use crate::menu::{Answers, Choice, Item, Model};
use crate::wording::wrapped;

/// `None` if the user leaves.
pub fn menu(model: &mut dyn Model) -> io::Result<Option<Choice>> {
    write("Welcome to noughts. Type a number, Enter for the default, or quit.\n")?;
    model.warning().map_or(Ok(()), |warning| write(&paragraph(&warning)))?;
    let mut answers = Answers::default();
    loop {
        let (items, default) = answers.items(model);
        let can_start = items.iter().any(|item| matches!(item, Item::Start));
        write(&format!("\n{}\n", if can_start { "Anyone else?" } else { answers.question() }))?;
        let item = match pick(&items, default)? {
            Some(Item::NewProfile) => create_profile(model)?,
            Some(Item::Join) => ask_link()?,
            item => item.cloned(),
        };
        let Some(item) = item else { return Ok(None) };
        match answers.choose(item) {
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

/// As [`create_profile`].
fn ask_link() -> io::Result<Option<Item>> {
    let ask = |question| ask_until(question, |text| Ok(Some(text)));
    Ok(match ask("The link that the host sent you (blank to go back): ")? {
        Some(link) if !link.is_empty() => ask("Your name: ")?.map(|name| Item::Link { link, name }),
        blank => blank.map(|_| Item::Join),
    })
}

fn pick(items: &[Item], default: usize) -> io::Result<Option<&Item>> {
    for (number, (_, label)) in (1..).zip(items.iter().map(name_and_label)) {
        let label = wrapped(&printable(&label), WIDTH - 4).replace('\n', "\n    ");
        write(&format!("{number}- {label}\n"))?;
    }
    ask_until(&format!("Your choice [{}]: ", default + 1), |answer| {
        let answer = answer.to_lowercase();
        let numbered = answer.parse().ok().and_then(|it: usize| items.get(it.checked_sub(1)?));
        let named = items.iter().find(|item| name_and_label(item).0.to_lowercase() == answer);
        match (answer.as_str(), numbered.or(named)) {
            ("", _) => Ok(items.get(default)),
            (_, item @ Some(_)) | ("quit" | "q" | "exit", item) => Ok(item),
            _ => Err(format!("Type a number from 1 to {}.", items.len())),
        }
    })
}

/// The name may be typed in place of the item's number.
fn name_and_label(item: &Item) -> (&str, String) {
    match item {
        Item::Player(entry) => (&entry.name, entry.label.clone()),
        Item::Variant(variant) => (&variant.name, format!("{} ({})", variant.title, variant.name)),
        Item::NewProfile => ("new", "A new profile".to_owned()),
        Item::Resume(game) => ("", format!("Continue {game}")),
        Item::Join | Item::Link { .. } => ("join", "Join a friend's game, by its link".to_owned()),
        Item::Start => ("", "Nobody else: start".to_owned()),
    }
}
