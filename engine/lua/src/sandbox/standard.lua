-- The rest of Lua's library, for bots. Each function is Lua's own, or is kept inside the sandbox, or
-- says why it cannot be.
local native, env, modules, preload = ...

local find, match, concat, pack = string.find, string.match, table.concat, table.pack

local function refuse(path)
  error(native.why_refused(path), 0)
end

env.coroutine, env.pcall, env.rawset, env.xpcall = coroutine, pcall, rawset, xpcall

-- Coroutines. A script itself runs in one, which must look like the main thread.
local create, wrap, running, is_yieldable = coroutine.create, coroutine.wrap, coroutine.running, coroutine.isyieldable
local own_threads = setmetatable({}, { __mode = "k" })

local function watch(thread)
  native.watch_coroutine(thread)
  own_threads[thread] = true
  return thread
end

function coroutine.create(body)
  return watch(create(body))
end

function coroutine.wrap(body)
  local resume = wrap(body)
  watch(select(2, debug.getupvalue(resume, 1)))
  return resume
end

function coroutine.running()
  local thread = running()
  return thread, not own_threads[thread]
end

function coroutine.isyieldable(...)
  return is_yieldable(...) and own_threads[... or running()] == true
end

-- The memory limit needs the collector, so it cannot be stopped or tuned.
local SETTINGS = {
  generational = "incremental",
  incremental = "incremental",
  isrunning = true,
  restart = 0,
  setpause = 200,
  setstepmul = 100,
  stop = 0,
}

function env.collectgarbage(what, ...)
  if what == "count" then
    return native.kilobytes()
  end
  return SETTINGS[what] or collectgarbage(what, ...)
end

function env.load(chunk, name, mode, ...)
  mode = (mode == nil or find(mode, "t")) and "t" or ""
  if select("#", ...) == 0 then
    return load(chunk, name, mode, env)
  end
  return load(chunk, name, mode, ...)
end

-- Output. Both streams go where `print` does.
local File = { flush = env.assert, setvbuf = env.assert, close = env.assert }
local stream = { __index = File, __name = "FILE*" }
local stdin, stdout, stderr = setmetatable({}, stream), setmetatable({}, stream), setmetatable({}, stream)
local output = stdout

function File.write(file, ...)
  if getmetatable(file) ~= stream then
    error("call `write` with a colon, as in `io.stderr:write(text)`", 0)
  end
  local values = pack(...)
  for place = 1, values.n do
    local kind = type(values[place])
    if kind == "userdata" then
      values[place] = env.tostring(values[place])
    elseif kind ~= "string" and kind ~= "number" then
      error("`write` takes text and numbers, but got " .. kind .. "; `print` takes anything", 0)
    end
  end
  native.write(concat(values))
  return file
end

function File.read()
  refuse("io.read")
end

local write = File.write

env.io = {
  stdin = stdin,
  stdout = stdout,
  stderr = stderr,
  close = function()
    return true
  end,
  flush = function()
    return output
  end,
  output = function(file)
    if file ~= nil and getmetatable(file) ~= stream then
      refuse("io.open")
    end
    output = file or output
    return output
  end,
  type = function(value)
    return getmetatable(value) == stream and "file" or nil
  end,
  write = function(...)
    return write(output, ...)
  end,
}

local warnings_are_on = false

function env.warn(first, ...)
  if ... == nil and find(first, "^@") then
    warnings_are_on = first == "@on" or warnings_are_on and first ~= "@off"
  elseif warnings_are_on then
    native.print(concat({ "Lua warning: ", first, ... }))
  end
end

-- The date. It comes from the seed, and its time zone is UTC on every machine.
local date = os.date

local function date_field(fields, name, default)
  local value = fields[name] or default
  return math.tointeger(value) or error("`os.time` needs a whole number for `" .. name .. "`", 0)
end

local function time(fields)
  if fields == nil then
    return native.time()
  end
  -- Counting from March puts the leap day last.
  local months = date_field(fields, "year") * 12 + date_field(fields, "month") - 3
  local year, month = months // 12, months % 12
  local days = year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 719469
  local hours = (days + date_field(fields, "day")) * 24 + date_field(fields, "hour", 12)
  local seconds = (hours * 60 + date_field(fields, "min", 0)) * 60 + date_field(fields, "sec", 0)
  for name, value in env.pairs(date("!*t", seconds)) do
    fields[name] = value
  end
  return seconds
end

env.os = {
  clock = native.clock,
  date = function(format, seconds)
    return date("!" .. match(format or "%c", "^!?(.*)"), seconds or native.time())
  end,
  difftime = os.difftime,
  setlocale = function(locale)
    return (locale == nil or locale == "" or locale == "C") and "C" or nil
  end,
  time = time,
}

-- Debugging. Our own functions hold parts of Lua that a script must not reach, so they stay closed.
local get_info = debug.getinfo

local function is_open(f)
  local info = get_info(f, "S")
  return info.what ~= "C" and info.source ~= "=?"
end

local function for_open_functions(access)
  return function(f, ...)
    if type(f) ~= "function" or is_open(f) then
      return access(f, ...)
    end
  end
end

env.debug = {
  gethook = function() end,
  getmetatable = getmetatable,
  getupvalue = for_open_functions(debug.getupvalue),
  setupvalue = for_open_functions(debug.setupvalue),
  traceback = debug.traceback,
}

function env.debug.getinfo(thread, level, what)
  if type(thread) ~= "thread" then
    thread, level, what = running(), thread, level
  end
  local is_level = type(level) ~= "function"
  local info = get_info(thread, is_level and thread == running() and level + 1 or level, what)
  if info and info.func and is_level and not is_open(info.func) then
    info.func = nil
  end
  return info
end

-- The time limit uses the hook. A library may turn off one of its own, of which there is none.
function env.debug.sethook(first, second)
  if type(first) == "function" or type(second) == "function" then
    refuse("debug.sethook")
  end
end

function env.debug.upvaluejoin(f, place, other, other_place)
  if not (type(f) == "function" and type(other) == "function" and is_open(f) and is_open(other)) then
    error("`debug.upvaluejoin` takes only the script's own functions", 0)
  end
  debug.upvaluejoin(f, place, other, other_place)
end

function env.debug.setmetatable(value, metatable)
  if type(value) == "table" then
    return env.setmetatable(value, metatable)
  elseif type(value) == "userdata" then
    error("the metatable of a game or a move cannot be changed", 0)
  end
  return debug.setmetatable(value, metatable)
end

-- `require` has its own rules, so the paths change nothing.
env.package = {
  config = "/\n;\n?\n!\n-\n",
  cpath = "",
  loaded = modules,
  path = "./?.lua;./?/init.lua",
  preload = preload,
  searchpath = function()
    return nil, "a bot cannot look for files; `require` loads a module"
  end,
}

-- What reaches outside is a function that says so. A script that tests for it has a way to do
-- without, so it finds none, and one that tests only for `io` finds no files.
for _, library in ipairs({ "debug", "io", "os", "package" }) do
  local made = {}
  local function make(path)
    local why = native.why_refused(path)
    return why ~= nil and not native.tests_for(path) and function()
      if library == "io" and native.tests_for("io") then
        return nil, why
      end
      error(why, 0)
    end
  end
  setmetatable(env[library], {
    __index = function(_, name)
      if type(name) == "string" and made[name] == nil then
        made[name] = make(library .. "." .. name)
      end
      return made[name] or nil
    end,
  })
end
