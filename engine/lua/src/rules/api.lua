-- The part of the rules' API that is written in Lua: the `state`, and the check that nothing else changes.
local sandbox, native, methods = ...

local env, options, modules = sandbox(native, methods)
local guard = { __metatable = false }
setmetatable(env, guard)

local function refuse_random()
  error("rules cannot use `math.random`, because games of chance are not supported", 0)
end
math.random, math.randomseed = refuse_random, refuse_random

-- The state holds nothing itself: every read and write goes to the position's bytes.
setmetatable(methods, { __index = native.get_variable })
local state = setmetatable({}, { __metatable = false, __index = methods, __newindex = native.set_variable })

local function add_list(name, length)
  local get, set = native.get_item, native.set_item
  local list = {}
  rawset(methods, name, list)
  setmetatable(list, {
    __metatable = false,
    __index = function(_, place)
      return get(name, place)
    end,
    __newindex = function(_, place, value)
      set(name, place, value)
    end,
    __len = function()
      return length
    end,
    __pairs = ipairs,
  })
end

-- All that the script's functions can reach, as it was when the script had loaded.
local tables, upvalues, seen, size = {}, {}, { [state] = true }, 0
local get_upvalue = debug.getupvalue
local ADVICE = "; rules may change only `state`, so declare it under `variables`"

local function path(name, key)
  if name == "_G" then
    return env.tostring(key)
  end
  return type(key) == "string" and name .. "." .. key or name .. "[" .. env.tostring(key) .. "]"
end

local function remember(value, name, key)
  local kind = type(value)
  if (kind ~= "table" and kind ~= "function") or seen[value] then
    return
  end
  seen[value] = true
  name = key == nil and name or path(name, key)
  if kind == "table" then
    local copy, count = {}, 0
    for _, each in ipairs(native.keys_after(value)) do
      copy[each], count = rawget(value, each), count + 1
      remember(copy[each], name, each)
    end
    tables[#tables + 1] = { live = value, copy = copy, count = count, name = name }
    size = size + count + 1
    remember(getmetatable(value), "getmetatable(" .. name .. ")")
    return
  end
  for place = 1, 255 do
    local variable, held = get_upvalue(value, place)
    -- The upvalues of our own functions and of C functions have no names.
    if not (variable and variable:find("^[%a_]")) then
      break
    end
    upvalues[#upvalues + 1] = { owner = value, place = place, held = held, name = variable }
    size = size + 4
    remember(held, variable)
  end
end

local function differ(a, b)
  return not rawequal(a, b) and (a == a or b == b)
end

-- Raises an error if anything outside the state has changed since loading.
local function audit()
  for _, each in ipairs(upvalues) do
    local _, held = get_upvalue(each.owner, each.place)
    if differ(held, each.held) then
      error("the local `" .. each.name .. "` keeps state outside the position" .. ADVICE, 0)
    end
  end
  for _, each in ipairs(tables) do
    local copy, count = each.copy, 0
    for key, value in next, each.live do
      if not rawequal(value, copy[key]) and differ(value, copy[key]) then
        error("`" .. path(each.name, key) .. "` keeps state outside the position" .. ADVICE, 0)
      end
      count = count + 1
    end
    if count ~= each.count then
      error("`" .. each.name .. "` keeps state outside the position" .. ADVICE, 0)
    end
  end
end

---Ends loading, and returns how many values an audit compares.
---@param lists table<string, integer> the length of each list among the variables
---@param declarations table[] what the top level and `setup` returned
local function finish_loading(lists, declarations)
  for name, length in next, lists do
    add_list(name, length)
  end
  function guard.__newindex(_, name)
    error("the global `" .. env.tostring(name) .. "` would keep state outside the position; "
      .. "make it `local`, or declare it under `variables`", 0)
  end
  function env.require(name)
    return modules[name] or error("rules must `require` their modules at the top of the script", 0)
  end
  remember(env, "_G")
  for name, module in env.pairs(modules) do
    remember(module, name)
  end
  for _, declared in ipairs(declarations) do
    remember(declared, "rules")
  end
  remember(getmetatable(""), 'getmetatable("")')
  return size
end

return { env = env, options = options, state = state, finish_loading = finish_loading, audit = audit }
