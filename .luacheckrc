std = "lua54"
include_files = { "scripts/**/*.lua", "examples/**/*.lua", "engine/**/*.lua", "app/**/*.lua", "benches/**/*.lua", "tests/**/*.lua" }

-- Stubs have no bodies.
files["scripts/types"] = { unused = false, unused_args = false }
-- These build the scripts' library out of Lua's own.
files["engine/lua/src"] = { globals = { "coroutine", "math", "string", "table" } }
