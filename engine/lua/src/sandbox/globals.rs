//! Decides whether a global is misspelt or is nil on purpose.

use std::collections::BTreeMap;

use noughts_core::text;

use super::Sources;

/// Why a name from standard Lua is missing.
pub fn why_missing(name: &str) -> Option<&'static str> {
    Some(match name {
        "io" | "dofile" | "loadfile" | "package" => {
            "scripts cannot use files; `print` shows text, and `require` loads a module"
        }
        "debug" | "load" | "loadstring" | "getfenv" | "setfenv" | "module" | "warn" | "arg"
        | "jit" | "ffi" => "scripts cannot use this part of Lua",
        "os" | "coroutine" | "pcall" | "xpcall" | "collectgarbage" | "rawset" => {
            "rules cannot use this part of Lua"
        }
        "unpack" => "in Lua 5.4 it is `table.unpack`",
        "bit" | "bit32" => "Lua 5.4 has the operators `&`, `|`, `~`, `<<` and `>>`",
        _ => return None,
    })
}

/// Reading a global that has no value is an error, unless the script gives it one somewhere, as in
/// `count = (count or 0) + 1`, or only tests whether a part of Lua exists.
pub(super) fn check_unset(sources: &Sources, name: &str, globals: &[String]) -> Result<(), String> {
    let code = code_of(sources);
    if why_missing(name).is_some() || places(&code, name).next().is_none() {
        return Ok(());
    }
    let is_local = locals(&code).any(|local| local == name);
    let has_fallback = places(&code, name).any(|at| code.get(at + 1) == Some(&"or"));
    if (!is_local || has_fallback) && places(&code, name).any(|at| assigns(&code, at)) {
        return Ok(());
    }
    let known =
        locals(&code).chain(globals.iter().map(String::as_str)).chain(["true", "false", "nil"]);
    let advice = match text::nearest(name, known).first() {
        _ if is_local => {
            ": a local of that name is visible only after its `local`, inside its own block"
                .to_owned()
        }
        Some(near) => format!("; did you mean `{near}`?"),
        None => "; check its spelling, or give it a value first".to_owned(),
    };
    Err(format!("{} is not defined{advice}", text::quoted(name)))
}

/// Finds a global that is set, is never read, and has nearly the name of a local. That is not an error,
/// but may explain a nil.
pub fn misspelt_assignment(sources: &Sources) -> Option<String> {
    let code = code_of(sources);
    let mut uses = BTreeMap::<_, Vec<_>>::new();
    (0..code.len())
        .filter(|&at| is_name(code[at]))
        .for_each(|at| uses.entry(code[at]).or_default().push(at));
    let sets_global = |at: usize| {
        code.get(at + 1) == Some(&"=")
            && !matches!(code[..at], [.., "." | "{" | "," | "local" | "for"])
    };
    let unread = uses.into_iter().filter(|(_, places)| places.iter().all(|&at| sets_global(at)));
    unread.take(20).find_map(|(name, _)| {
        let near = *text::nearest(name, locals(&code)).first()?;
        Some(format!("the global `{name}` is set but never read; did you mean `{near}`?"))
    })
}

fn code_of(sources: &Sources) -> Vec<&str> {
    sources.files().flat_map(|(_, text)| tokens(text)).collect()
}

/// Where a name is a variable, and not a field.
fn places(code: &[&str], name: &str) -> impl Iterator<Item = usize> {
    (0..code.len()).filter(move |&at| code[at] == name && !matches!(code[..at], [.., "." | ":"]))
}

fn locals<'a>(code: &[&'a str]) -> impl Iterator<Item = &'a str> {
    (0..code.len())
        .filter(|&at| is_name(code[at]) && declares_local(&code[..at]))
        .map(|at| code[at])
}

/// Whether a name after these tokens is a new local: of `local`, of `for`, or a parameter.
fn declares_local(mut before: &[&str]) -> bool {
    while let [rest @ .., name, ","] = before
        && is_name(name)
    {
        before = rest;
    }
    match before {
        [.., "local" | "for"] | [.., "local", "function"] => true,
        [head @ .., "("] => {
            let mut head = head;
            while let [rest @ .., _, "." | ":", _] = head {
                head = &head[..=rest.len()];
            }
            matches!(head, [.., "function"] | [.., "function", _])
        }
        _ => false,
    }
}

fn assigns(code: &[&str], at: usize) -> bool {
    let mut after = &code[at + 1..];
    while let [",", name, rest @ ..] = after
        && is_name(name)
    {
        after = rest;
    }
    after.first() == Some(&"=") || code[..at].last() == Some(&"function")
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Names and symbols, without comments. A string is one token.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let long_bracket = |text: &str| {
        let level = text.strip_prefix('[')?.bytes().take_while(|&byte| byte == b'=').count();
        text[1 + level..].starts_with('[').then(|| {
            let close = format!("]{}]", "=".repeat(level));
            text.find(&close).map_or(text.len(), |at| at + close.len())
        })
    };
    let token = std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let length = if let Some(comment) = rest.strip_prefix("--") {
            2 + long_bracket(comment).or(comment.find('\n')).unwrap_or(comment.len())
        } else if first == '"' || first == '\'' {
            let mut escaped = true;
            let closes = |c| {
                !std::mem::replace(&mut escaped, false) && {
                    escaped = c == '\\';
                    c == first
                }
            };
            rest.find(closes).map_or(rest.len(), |at| at + 1)
        } else if is_word(first) {
            rest.find(|c| !is_word(c)).unwrap_or(rest.len())
        } else if ["==", "~=", "<=", ">=", ".."].iter().any(|pair| rest.starts_with(pair)) {
            2
        } else {
            long_bracket(rest).unwrap_or(first.len_utf8())
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    });
    token.filter(|token| !token.starts_with("--"))
}
