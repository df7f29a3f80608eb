//! Splits PLAYER text into a name and its options.

use noughts_core::text::quoted;
use noughts_core::{Error, Result};

use super::PlayerSpec;
use crate::document::{Field, Item};

/// Options begin at `:KEY=`, each further one at `,KEY=`, and `command` takes all the rest.
pub(super) fn split(text: &str) -> Result<(&str, Vec<Field>)> {
    let next_option = |text: &str, separator| {
        text.match_indices(separator)
            .map(|(at, _)| at)
            .find(|&at| leading_key(&text[at + 1..]).is_some())
    };
    let Some(colon) = next_option(text, ':') else { return Ok((text, Vec::new())) };
    let (place, mut rest, mut fields) =
        (format!("the player {}", quoted(text)), &text[colon + 1..], Vec::new());
    loop {
        let is_command = leading_key(rest).is_some_and(|key| key.eq_ignore_ascii_case("command"));
        let end = next_option(rest, ',').filter(|_| !is_command);
        let mut field = Field::assignment(&rest[..end.unwrap_or(rest.len())], &place)?;
        if is_command {
            field.item = Item::Text(field.typed.clone().unwrap_or_default());
        }
        fields.push(field);
        match end {
            Some(end) => rest = &rest[end + 1..],
            None => return Ok((&text[..colon], fields)),
        }
    }
}

fn leading_key(text: &str) -> Option<&str> {
    let key = text.split_once('=')?.0.trim();
    (key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-'))
    .then_some(key)
}

pub(super) fn human(nickname: Option<&str>, fields: &[Field]) -> Result<PlayerSpec> {
    let (mut name, mut profile) = (None, nickname.map(|nickname| nickname.trim().to_owned()));
    if profile.as_deref() == Some("") {
        return Err(Error::bad_input("`@` needs a profile's nickname after it, as in `@Ada`"));
    }
    for field in fields {
        match field.key.to_lowercase().as_str() {
            "name" => name = Some(nonblank(field)?),
            "profile" => profile = Some(nonblank(field)?),
            _ => return Err(field.unknown("option", ["name", "profile"])),
        }
    }
    Ok(PlayerSpec::Human { name, profile })
}

pub(super) fn nonblank(field: &Field) -> Result<String> {
    Some(field.text()?.trim())
        .filter(|text| !text.is_empty())
        .map(String::from)
        .ok_or_else(|| field.error(format!("`{}` cannot be blank", field.key)))
}
