//! Text as people type it and read it.

use std::borrow::Cow;

/// One line that a terminal can only show: control characters become visible escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, is_terminal_control)
}

/// As [`printable`], for text with lines and tabs.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_terminal_control(c) && c != '\n' && c != '\t')
}

/// Control characters, and those that reverse the direction of what follows.
pub fn is_terminal_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, is_unsafe: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_unsafe) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Someone's input in backticks, cut short enough for a message.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let start: String = text.chars().take(LONGEST).collect();
    format!("`{}{}`", printable(&start), if start.len() < text.len() { "..." } else { "" })
}

/// `1 game`, `2 games`.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `a`, `a or b`, `a, b or c`.
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.as_slice() {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}

/// Up to three of `known` that `name` may be a misspelling of, the nearest first.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&name, &candidate);
        let overlaps = name.len().min(candidate.len()) >= 3
            && (candidate.contains(&name) || name.contains(&candidate));
        (edits <= name.chars().count().max(candidate.chars().count()).div_ceil(3) || overlaps)
            .then_some(edits)
    };
    let mut near: Vec<_> =
        known.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate))).collect();
    near.sort_unstable();
    near.dedup();
    near.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

/// What to do about an unknown name: the near ones or, with none, all that there are.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match nearest(name, known.iter().copied()) {
        _ if known.is_empty() => "there are none".to_owned(),
        near if near.is_empty() => format!("use {}", listed(known.into_iter().map(quoted), "or")),
        near => format!("did you mean {}?", listed(near.into_iter().map(quoted), "or")),
    }
}
