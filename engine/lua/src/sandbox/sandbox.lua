-- Builds the globals that every script sees, from a list of what is allowed. Anything that would
-- depend on an address or the clock is replaced, so that a seed always gives the same game.
local native, methods = ...

local raw_next, raw_tostring, raw_format, raw_sort = next, tostring, string.format, table.sort
local keys_after, concat, pack, unpack, move = native.keys_after, table.concat, table.pack, table.unpack, table.move
local find, gmatch = string.find, string.gmatch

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

local function expect_table(name, value)
  if type(value) ~= "table" then
    local hint = type(value) == "function" and "; did you forget `()` after a function's name?" or ""
    error("`" .. name .. "` needs a table, but got " .. type(value) .. hint, 0)
  end
end

-- A finalizer could run at any time, and the time limit cannot stop it.
function env.setmetatable(t, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("scripts cannot have finalizers (`__gc`)", 0)
  end
  return setmetatable(t, metatable)
end

function env.pairs(t)
  expect_table("pairs", t)
  local step, over, first = pairs(t)
  if step ~= raw_next or native.is_plain_list(t) then
    return step, over, first
  end
  local keys, place = keys_after(t), 0
  return function()
    while true do
      place = place + 1
      local key = keys[place]
      if key == nil then
        return nil
      end
      local value = rawget(t, key)
      if value ~= nil then
        return key, value
      end
    end
  end, t, nil
end

-- The remaining keys of each table that `next` has begun and not finished.
local iterations = setmetatable({}, { __mode = "k" })

function env.next(t, key)
  expect_table("next", t)
  if key == nil then
    iterations[t] = nil
    key = native.first_key(t)
  else
    local iteration = iterations[t]
    if not (iteration and rawequal(iteration.keys[iteration.place], key)) then
      iteration = { keys = keys_after(t, key), place = 0 }
      iterations[t] = iteration
    end
    repeat
      iteration.place = iteration.place + 1
      key = iteration.keys[iteration.place]
    until key == nil or rawget(t, key) ~= nil
  end
  if key == nil then
    iterations[t] = nil
    return nil
  end
  return key, rawget(t, key)
end

local has_address = { table = true, ["function"] = true, thread = true }

local function show(value)
  local text = raw_tostring(value)
  if has_address[type(value)] then
    local address = raw_format("%p", value)
    if text:sub(-#address) == address then
      return text:sub(1, -#address - 1) .. raw_format("0x%08x", native.identity(value))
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
  expect_table("table.sort", list)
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

local modules, loading = {}, {}

function env.require(name)
  if modules[name] == nil then
    local chunk = native.compile_module(name)
    if loading[name] then
      error("the module `" .. name .. "` requires itself, or failed to load before", 0)
    end
    loading[name] = true
    local module = chunk(name)
    modules[name] = module == nil or module
  end
  return modules[name]
end

local may_be_nil = {}
local guard = {
  __metatable = false,
  __index = function(_, name)
    if type(name) == "string" and not may_be_nil[name] then
      native.check_unset_global(name, env)
      may_be_nil[name] = true
    end
  end,
}

-- Every option has a default, so a missing one is a mistake.
local options = {
  __metatable = false,
  __index = function(options, name)
    if rawget(methods, name) then
      error("the options have no `" .. name .. "`; define your function with a dot, not a colon", 0)
    end
    error("no option `" .. show(name) .. "` is declared under `options`; " .. native.suggest(name, options), 0)
  end,
}

return setmetatable(env, guard), options, guard, modules
