//! Finds the global behind an error. Reading one that has no value gives nil, so the error comes later.

use mlua::{Table, Value};
use noughts_core::text;

use super::names::{GlobalRead, Names};
use super::{Sources, why_missing};
use crate::vm::{Frame, names_in};

/// Advice on the nil global that is nearest to where an error was. `variable` is the one that Lua's
/// message names, and `frames` start with the place of the error.
pub fn nil_global(
    sources: &Sources,
    globals: &Table,
    variable: Option<&str>,
    frames: &[&Frame],
) -> Option<String> {
    let is_nil = |name: &str| matches!(globals.raw_get(name), Ok(Value::Nil));
    let is_involved = |file: &String| {
        *file == sources.script.name || frames.iter().any(|frame| frame.file == *file)
    };
    let files = sources.files().filter(|(file, _)| is_involved(file));
    let files: Vec<_> = files.map(|(file, text)| (file, Names::of(text))).collect();
    let distance = |file: &str, read: &GlobalRead| {
        let frame_where = |is_near: &dyn Fn(usize) -> bool| {
            frames.iter().position(|frame| frame.file == file && is_near(frame.line))
        };
        let on_line = frame_where(&|line| line == read.line);
        let in_function = frame_where(&|line| read.function.contains(&line));
        match on_line {
            _ if variable == Some(&read.name) => Some((0, on_line.unwrap_or(usize::MAX))),
            _ if read.is_test && read.field.is_none() => None,
            Some(depth) => Some((1, depth)),
            // Far from the error, this is more likely code for another version of Lua.
            None if why_missing(&read.name).is_some() => None,
            None => Some((2, in_function.unwrap_or(usize::MAX))),
        }
    };
    let reads = files.iter().flat_map(|(file, names)| {
        let reads = names.reads.iter().filter(|read| is_nil(&read.name));
        reads.filter_map(move |read| Some((distance(file, read)?, file, names, read)))
    });
    let (_, file, names, read) = reads.min_by_key(|(distance, ..)| *distance)?;
    let is_here = frames.first().is_some_and(|at| at.file == *file && at.line == read.line);
    let place = if is_here { String::new() } else { format!("at {file}:{} ", read.line) };
    let name = text::quoted(&read.name);
    Some(match files.iter().any(|(_, names)| names.writes.iter().any(|it| it.0 == read.name)) {
        true if !names.locals.contains(&read.name) => {
            format!("{place}the global {name} has no value yet")
        }
        _ => {
            format!("{place}the global {name} is not defined{}", advice(&read.name, names, globals))
        }
    })
}

/// What to add to "is not defined".
pub(super) fn advice(name: &str, names: &Names, globals: &Table) -> String {
    if let Some(why) = why_missing(name) {
        return format!("; {why}");
    } else if names.locals.contains(name) {
        return ": a local of that name is visible only after its `local`, inside its own block"
            .into();
    }
    // `DEBUG` does not mean `debug`.
    let mut globals = names_in(globals);
    globals.retain(|known| known.to_uppercase() != name);
    let assigned = names.writes.iter().map(|(name, _)| name);
    let known = names.locals.iter().chain(&globals).chain(assigned).map(String::as_str);
    match misspelling_of(name, known.chain(["true", "false", "nil"])) {
        Some(near) => format!("; did you mean `{near}`?"),
        None => "; check its spelling, or give it a value first".into(),
    }
}

/// Stricter than [`text::nearest`], because a script has many short names that are parts of others.
pub(super) fn misspelling_of<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let is_alike = |other: &&str| {
        other.eq_ignore_ascii_case(name) || other.len() > 2 && other.len().abs_diff(name.len()) <= 2
    };
    text::nearest(name, known.into_iter().filter(is_alike)).first().copied()
}

/// Each global that is set, is never read, and has nearly the name of a local, with its line.
pub(super) fn misspelt_assignments<'a>(
    names: &'a Names,
    is_read: impl Fn(&str) -> bool + 'a,
) -> impl Iterator<Item = (usize, String)> {
    let unread = names.writes.iter().filter(move |(name, _)| !is_read(name));
    unread.take(100).filter_map(|(name, line)| {
        let near = misspelling_of(name, names.locals.iter().map(String::as_str))?;
        let advice = match near == name {
            true => "the local of that name is not visible here".to_owned(),
            false => format!("did you mean `{near}`?"),
        };
        Some((*line, format!("the global `{name}` is set but never read; {advice}")))
    })
}

/// That is not an error, but may explain a nil.
pub fn misspelt_assignment(sources: &Sources) -> Option<String> {
    let names = Names::of(&sources.script.text);
    let is_read = |name: &str| names.reads.iter().any(|read| read.name == name);
    misspelt_assignments(&names, is_read).next().map(|(_, message)| message)
}
