//! Tells a misspelt global from one that is nil on purpose.

use noughts_core::text;

use super::Sources;

/// Why a name from standard Lua is missing.
pub fn withheld(name: &str) -> Option<&'static str> {
    Some(match name {
        "io" | "dofile" | "loadfile" | "package" => {
            "scripts cannot use files; `print` shows text, and `require` loads a module"
        }
        "debug" | "load" | "loadstring" | "getfenv" | "setfenv" | "module" | "warn" | "arg"
        | "jit" | "ffi" => "scripts do not get this part of Lua",
        "os" | "coroutine" | "pcall" | "xpcall" | "collectgarbage" | "rawset" => {
            "rules do not get this part of Lua"
        }
        "unpack" => "in Lua 5.4 it is `table.unpack`",
        "bit" | "bit32" => "Lua 5.4 has the operators `&`, `|`, `~`, `<<` and `>>`",
        _ => return None,
    })
}

/// Reading a global that has no value is an error, unless the script gives it one somewhere, as in
/// `count = (count or 0) + 1`, or is only looking for a part of Lua.
pub(super) fn check_unset(sources: &Sources, name: &str, globals: &[String]) -> Result<(), String> {
    let code: Vec<_> = sources.files().flat_map(|(_, text)| tokens(text)).collect();
    let is_variable = |at: usize| at == 0 || !matches!(code[at - 1], "." | ":");
    let places = || (0..code.len()).filter(|&at| code[at] == name && is_variable(at));
    if withheld(name).is_some() || places().next().is_none() {
        return Ok(());
    }
    let is_local = places().any(|at| declares_local(&code[..at]));
    if !is_local && places().any(|at| assigns(&code, at)) {
        return Ok(());
    }
    let locals = (0..code.len()).filter(|&at| is_name(code[at]) && declares_local(&code[..at]));
    let known = locals.map(|at| code[at]).chain(globals.iter().map(String::as_str));
    let known = known.chain(["true", "false", "nil"]).filter(|&known| known != name);
    let advice = match text::nearest(name, known).first() {
        _ if is_local => {
            ": a local of that name is seen only after its `local`, inside its own block".to_owned()
        }
        Some(near) => format!("; did you mean `{near}`?"),
        None => "; check its spelling, or give it a value first".to_owned(),
    };
    Err(format!("{} is not defined{advice}", text::quoted(name)))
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
