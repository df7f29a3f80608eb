-- Builds the globals that every script sees, from a list of what is allowed. Anything that would
-- depend on an address or the clock is replaced, so that a seed always gives the same game.
-- Only a bot has `standard`, which is `standard.lua`.
local native, methods, standard = ...

local raw_tostring, raw_format, raw_sort = tostring, string.format, table.sort
local concat, pack, unpack, move = table.concat, table.pack, table.unpack, table.move
local find, gmatch, sub = string.find, string.gmatch, string.sub

local env = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = getmetatable,
  ipairs = ipairs,
  math = math,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  select = select,
  string = string,
  table = table,
  tonumber = tonumber,
  type = type,
  utf8 = utf8,
}
env._G = env
string.dump = nil

env.next, env.pairs = native.next_and_pairs(setmetatable({}, { __mode = "k" }), pairs)

-- A finalizer could run at any time, and the time limit cannot stop it.
function env.setmetatable(t, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("scripts cannot have finalizers (`__gc`)", 0)
  end
  return setmetatable(t, metatable)
end

local has_address = { table = true, ["function"] = true, thread = true }

local function show(value)
  local text = raw_tostring(value)
  if has_address[type(value)] then
    local address = raw_format("%p", value)
    if sub(text, -#address) == address then
      return sub(text, 1, -#address - 1) .. raw_format("0x%08x", native.identity(value))
    end
  end
  return text
end
env.tostring = show

function string.format(pattern, ...)
  if type(pattern) == "string" and find(pattern, "p", 1, true) then
    for conversion in gmatch(pattern, "%%[-+ #.%d]*(.?)") do
      if conversion == "p" then
        error("`%p` would show an address, which changes from run to run; use `%s`", 0)
      end
    end
  end
  for place = 1, select("#", ...) do
    if has_address[type((select(place, ...)))] then
      local values = pack(...)
      for later = place, values.n do
        if has_address[type(values[later])] then
          values[later] = show(values[later])
        end
      end
      return raw_format(pattern, unpack(values, 1, values.n))
    end
  end
  return raw_format(pattern, ...)
end

function env.print(...)
  local values = pack(...)
  for place = 1, values.n do
    values[place] = show(values[place])
  end
  native.print(concat(values, "\t"))
end

local function ascending(a, b)
  return a < b
end

-- With more than 100 items, Lua's own sort may use the clock to choose pivots. So this is a merge sort.
function table.sort(list, before)
  if type(list) ~= "table" then
    local hint = type(list) == "function" and "; did you forget `()` after a function's name?" or ""
    error("`table.sort` needs a table, but got " .. type(list) .. hint, 0)
  end
  local count = #list
  if count <= 100 then
    return raw_sort(list, before)
  end
  before = before or ascending
  local from, to, width = move(list, 1, count, 1, {}), {}, 1
  while width < count do
    for start = 1, count, 2 * width do
      local left, right, middle, last = start, start + width, start + width, start + 2 * width - 1
      last = last < count and last or count
      for place = start, last do
        if left < middle and (right > last or not before(from[right], from[left])) then
          to[place], left = from[left], left + 1
        else
          to[place], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

local modules, preload, loading = {}, {}, {}
local until_loaded = {
  __close = function(module)
    loading[module.name] = nil
  end,
}

function env.require(name)
  if modules[name] == nil then
    local chunk = preload[name] or native.compile_module(name)
    if loading[name] then
      error("the module `" .. name .. "` requires itself", 0)
    end
    loading[name] = true
    local _ <close> = setmetatable({ name = name }, until_loaded)
    local module = chunk(name)
    if module ~= nil or modules[name] == nil then
      modules[name] = module == nil or module
    end
  end
  return modules[name]
end

if standard then
  standard(native, env, modules, preload)
end

-- A script's own module comes before a library of the same name.
for _, name in ipairs({ "_G", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }) do
  if not native.has_module(name) then
    modules[name] = env[name]
  end
end

-- Every option has a default, so a missing one is a mistake.
local options = {
  __metatable = false,
  __index = function(options, name)
    -- Libraries look for `[1]` or `_class` in any table.
    if type(name) ~= "string" or find(name, "^_") then
      return nil
    elseif rawget(methods, name) then
      error("the options have no `" .. name .. "`; define your function with a dot, not a colon", 0)
    end
    error("no option `" .. name .. "` is declared under `options`; " .. native.suggest(name, options), 0)
  end,
}

return env, options, modules
