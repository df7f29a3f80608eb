//! Turns a script's error into a message with advice. The first line makes sense without the rest.

use std::fmt::Write;

use mlua::Table;
use noughts_core::text;

use crate::sandbox::{Sources, nil_global, why_refused};
use crate::vm::{Frame, ScriptError};

const MAX_FRAMES: usize = 8;
const LONGEST_SOURCE_LINE: usize = 160;
/// A part of the message, a part of the source line, and the advice. The first that applies is used.
const HINTS: [[&str; 3]; 10] = [
    [
        "C stack overflow",
        "",
        "the code, or its calls through libraries, are nested more than 200 levels deep",
    ],
    ["stack overflow", "", "a function calls itself without end"],
    [
        "for iterator",
        "",
        "loop over a list with `ipairs`, as in `for _, move in ipairs(game:moves()) do`",
    ],
    ["index a function value", "", "a method needs parentheses, as in `game:moves()`"],
    [
        "index a boolean value (upvalue",
        "",
        "if that is a module, it must end by returning its table",
    ],
    ["illegal move", ":play(", "to try several moves, follow each `game:play` with `game:undo`"],
    ["near '!'", "", "Lua writes `!=` as `~=`, and `!` as `not`"],
    ["near '+'", "+=", "Lua has no `+=`: write `n = n + 1`"],
    ["'then' expected near '='", "", "compare with `==`"],
    ["function arguments expected", "", "a method needs parentheses, as in `game:moves()`"],
];

/// `globals` are those of the interpreter that ran the script, if one did.
pub fn explain(sources: &Sources, error: &ScriptError, globals: Option<&Table>) -> String {
    let (named, message) = without_place(sources, &error.message);
    let place = named.as_ref().or(error.frames.first());
    let source = place.and_then(|place| source_line(sources, place));
    let mut out = match place {
        Some(Frame { file, line, .. }) => format!("{file}:{line}: {message}"),
        None => format!("{}: {message}", sources.script.name),
    };
    let is_about_nil = message.split(|c: char| !c.is_alphanumeric()).any(|word| word == "nil");
    let global = globals.filter(|_| is_about_nil).and_then(|globals| {
        let variable =
            ["global", "local", "upvalue"].iter().find_map(|kind| variable(message, kind));
        nil_global(
            sources,
            globals,
            variable,
            &named.iter().chain(&error.frames).collect::<Vec<_>>(),
        )
    });
    for hint in hint(message, source.unwrap_or_default()).into_iter().chain(global) {
        let _ = write!(out, "; {hint}");
    }
    if let Some((place, source)) = place.zip(source) {
        let source: String = source.chars().take(LONGEST_SOURCE_LINE).collect();
        let _ = write!(out, "\n{:>5} | {source}", place.line);
    }
    if error.frames.len() > 1 {
        out.push_str("\ntraceback:");
        let mut runs = error.frames.chunk_by(|a, b| a == b);
        for run in runs.by_ref().take(MAX_FRAMES) {
            let Frame { file, line, function } = &run[0];
            let function =
                function.as_ref().map(|name| format!(" in `{name}`")).unwrap_or_default();
            let again = if run.len() > 1 { " (repeated)" } else { "" };
            let _ = write!(out, "\n  {file}:{line}{function}{again}");
        }
        if runs.next().is_some() {
            out.push_str("\n  ...");
        }
    }
    text::printable_lines(&out).into_owned()
}

/// Removes each `FILE:LINE: ` that Lua puts first, and returns the innermost one in the user's files.
fn without_place<'a>(sources: &Sources, mut message: &'a str) -> (Option<Frame>, &'a str) {
    let mut place = None;
    while let Some((head, rest)) = message.split_once(": ")
        && let Some((short, line)) = head.rsplit_once(':')
    {
        // Lua removes the start of a long name. Our own code has no name and no line.
        let is_named = |file: &String| match short.strip_prefix("...") {
            Some(end) => file.ends_with(end),
            None => file == short,
        };
        match (sources.files().map(|(file, _)| file).find(is_named), line.parse()) {
            (Some(file), Ok(line)) => place = Some(Frame { file, line, function: None }),
            _ if short == "?" => {}
            _ => break,
        }
        message = rest;
    }
    (place, message)
}

fn source_line<'a>(sources: &'a Sources, place: &Frame) -> Option<&'a str> {
    let (_, text) = sources.files().find(|(file, _)| *file == place.file)?;
    text.lines().nth(place.line.checked_sub(1)?).map(str::trim_end)
}

/// The name in `(global 'name')` and the like.
fn variable<'a>(message: &'a str, kind: &str) -> Option<&'a str> {
    message.split_once(&format!("({kind} '"))?.1.split('\'').next()
}

/// What a beginner probably meant, for Lua's own error messages.
fn hint(message: &str, source: &str) -> Option<String> {
    if let Some(field) = variable(message, "field") {
        let is_of = |library: &&str| source.contains(&format!("{library}.{field}("));
        if let Some(library) =
            ["math", "string", "table", "io", "os", "debug"].into_iter().find(is_of)
        {
            let unknown = || format!("`{library}` has no function `{field}` in Lua 5.4");
            return Some(why_refused(&format!("{library}.{field}")).unwrap_or_else(unknown));
        }
        if message.contains("a function value") {
            return Some(format!("if `{field}` is a method, call it, as in `game:{field}()`"));
        }
    }
    let applies = |hint: &&[&str; 3]| message.contains(hint[0]) && source.contains(hint[1]);
    HINTS.iter().find(applies).map(|[.., advice]| (*advice).to_owned())
}
