//! What to say of the parts of Lua that a script does not have.

use super::Sources;
use super::names::{GlobalRead, Names};

/// For a global that is nil.
pub fn why_missing(name: &str) -> Option<&'static str> {
    Some(match name {
        "io" | "os" | "debug" | "package" | "coroutine" | "pcall" | "xpcall" | "collectgarbage"
        | "rawset" | "load" | "warn" => "rules cannot use this part of Lua",
        "dofile" | "loadfile" => {
            "scripts cannot use files, which are outside the sandbox; `require` loads a module"
        }
        "arg" => "a script has no command line; declare `options`",
        "unpack" => "in Lua 5.4 it is `table.unpack`",
        "loadstring" => "in Lua 5.4 it is `load`",
        "getfenv" | "setfenv" => "Lua 5.4 has `_ENV` in its place",
        "module" => "in Lua 5.4 a module returns its table",
        "jit" | "ffi" => "this is Lua 5.4, not LuaJIT",
        "bit" | "bit32" => "Lua 5.4 has the operators `&`, `|`, `~`, `<<` and `>>`",
        _ => return None,
    })
}

/// The functions that a bot cannot call, and their advice.
const REFUSED: [(&str, &str); 8] = [
    (
        "io.open io.lines io.input io.tmpfile os.remove os.rename os.tmpname",
        "a bot cannot use files; keep what it learns in `game:memory()`, and fixed data in a module for `require`",
    ),
    ("io.read", "a bot has no input; it gets the position in `game`, and settings in `options`"),
    ("os.getenv", "a bot cannot read the environment; declare `options` for its settings"),
    (
        "os.execute io.popen",
        "a bot cannot run programs; a program can be a player of its own, with `exec:command=...`",
    ),
    ("os.exit", "a bot cannot end the program; return a move, or give up with `error`"),
    ("package.loadlib", "a bot cannot load native code; write that as a plugin"),
    ("string.dump", "a bot cannot use bytecode; `load` takes text"),
    (
        "debug.debug debug.sethook debug.getregistry debug.getlocal debug.setlocal \
         debug.getuservalue debug.setuservalue debug.upvalueid",
        "a bot cannot look into the interpreter; use `debug.traceback`, `debug.getinfo` or `print`",
    ),
];

/// For a name such as `io.open`.
pub fn why_refused(path: &str) -> Option<String> {
    let (_, advice) = REFUSED.iter().find(|(paths, _)| paths.split(' ').any(|it| it == path))?;
    Some(format!("`{path}` reaches outside the sandbox: {advice}"))
}

/// Whether the script asks if something exists, as in `os.getenv and os.getenv(name)`.
pub fn tests_for(sources: &Sources, path: &str) -> bool {
    let is_test = |read: &GlobalRead| read.is_test && read.path() == path;
    sources
        .files()
        .any(|(_, text)| text.contains(path) && Names::of(text).reads.iter().any(is_test))
}
