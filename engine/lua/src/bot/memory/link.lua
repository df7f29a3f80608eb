-- Shows a script its memory as ordinary tables. A stored table starts empty, and is "partial": its
-- metatable reads each entry when it is first used. Whatever needs all the entries completes it first.
local builtins, env, native = ...

local next, rawget, rawset, rawequal = builtins.next, builtins.rawget, builtins.rawset, builtins.rawequal
local type, number_type, setmetatable = builtins.type, builtins.math.type, builtins.setmetatable
local error, format, find = builtins.error, builtins.string.format, builtins.string.find
local pairs_in_order, show, checked_setmetatable = env.pairs, env.tostring, env.setmetatable

---A table of the memory that the script has reached.
---@class Record
---@field table table
---@field id integer its number in the memory
---@field stored table what the memory has for each key that has been read or written
---@field partial boolean
---@field metatable? table the script's own, while the table is partial
---@field length? integer as it was last found
---@field parent? Record with `key`, where it was first seen
---@field key? any

---@type table<table, Record>, table<integer, Record>, Record[]
local by_table, by_id, records = {}, {}, {}
local partial = {}

---@return Record
local function track(t, id, parent, key, is_partial)
  local record = { table = t, id = id, stored = {}, partial = is_partial, parent = parent, key = key }
  by_table[t], by_id[id], records[#records + 1] = record, record, record
  return record
end

---Puts a stored entry in its table. With `id`, the value is the table of that number.
---@param record Record
local function put(record, key, value, id)
  if id then
    value = (by_id[id] or track(setmetatable({}, partial), id, record, key, true)).table
  end
  if value ~= nil then
    record.stored[key] = value
    rawset(record.table, key, value)
  end
  return value
end

---What `rawget` would give if the table were complete.
---@param record Record
local function fetch(record, key)
  local value = rawget(record.table, key)
  if value == nil and record.stored[key] == nil then
    return put(record, key, native.get(record.id, key))
  end
  return value
end

---@param record Record
local function complete(record)
  for key, value, id in native.key_after, record.id do
    if record.stored[key] == nil then
      put(record, key, value, id)
    end
  end
  record.partial = false
  checked_setmetatable(record.table, record.metatable)
end

function partial.__index(t, key)
  local record = by_table[t]
  local value = fetch(record, key)
  if value ~= nil or not record.metatable then
    return value
  end
  local default = rawget(record.metatable, "__index")
  if type(default) == "function" then
    return default(t, key)
  end
  return default and default[key]
end

function partial.__newindex(t, key, value)
  fetch(by_table[t], key)
  rawset(t, key, value)
end

-- A binary search for the end of the list, as in Lua itself.
function partial.__len(t)
  local record = by_table[t]
  local low, step = record.length or 0, 1
  if low > 0 and fetch(record, low) == nil then
    low = 0
  end
  while low + step > low and fetch(record, low + step) ~= nil do
    low, step = low + step, 2 * step
  end
  while step > 1 do
    step = step // 2
    low = fetch(record, low + step) == nil and low or low + step
  end
  record.length = low
  return low
end

---Replaces a global that ignores metatables. `prepare` runs first if the argument is a partial table.
---@param name string
---@param prepare fun(record: Record, ...)
local function extend(name, prepare)
  local plain = env[name]
  env[name] = function(t, ...)
    local record = by_table[t]
    if record and record.partial then
      prepare(record, ...)
    end
    return plain(t, ...)
  end
end
extend("next", complete)
extend("pairs", complete)
extend("rawlen", complete)
extend("rawget", fetch)
extend("rawset", fetch)

local plain_getmetatable = env.getmetatable

function env.getmetatable(t)
  local record = by_table[t]
  if record and record.partial then
    return record.metatable
  end
  return plain_getmetatable(t)
end

local function has_only_index(metatable)
  for name in next, metatable do
    if type(name) == "string" and name ~= "__index" and find(name, "^__") then
      return false
    end
  end
  return true
end

-- Default values and methods are common, so `__index` alone leaves a table partial.
function env.setmetatable(t, metatable)
  local record = by_table[t]
  if record and record.partial then
    if metatable == nil or type(metatable) == "table" and has_only_index(metatable) then
      record.metatable = metatable
      return t
    end
    complete(record)
  end
  return checked_setmetatable(t, metatable)
end

local function refresh()
  for id, key in native.next_change do
    local record = by_id[id]
    if record then
      record.stored[key] = nil
      rawset(record.table, key, nil)
      if not record.partial then
        fetch(record, key)
      end
    end
  end
end

---How a script would name an entry.
---@param record Record
---@param depth integer how many tables to name at most
---@return string
local function path(record, key, depth)
  local start = not record.parent and "game:memory()"
    or depth == 0 and "..."
    or path(record.parent, record.key, depth - 1)
  if type(key) == "string" then
    return start .. (#key < 40 and find(key, "^[%a_][%w_]*$") and "." .. key or '["..."]')
  end
  return start .. "[" .. (type(key) == "table" and "{...}" or show(key)) .. "]"
end

---@param record Record
local function write(record, key, value)
  local inner = type(value) == "table" and (by_table[value] or track(value, native.new_table(), record, key, false))
  local why_not = native.set(record.id, key, value, inner and inner.id or nil)
  if why_not then
    error(format("`%s` %s", path(record, key, 8), why_not), 0)
  end
  record.stored[key] = value
end

---@param record Record
local function store_table(record)
  local t, stored, new_tables = record.table, record.stored, nil
  for key, value in next, t do
    local old = stored[key]
    if not rawequal(old, value) or number_type(old) ~= number_type(value) then
      if type(value) == "table" then
        new_tables = new_tables or {}
        new_tables[key] = value
      else
        write(record, key, value)
      end
    end
  end
  -- Another seat makes its copies of these in the same order, which a script can see.
  if new_tables then
    for key, value in pairs_in_order(new_tables) do
      write(record, key, value)
    end
  end
  for key in next, stored do
    if rawget(t, key) == nil then
      write(record, key, nil)
    end
  end
end

local function store()
  local place = 1
  while records[place] do -- The list grows as new tables are found.
    store_table(records[place])
    place = place + 1
  end
end

return track(setmetatable({}, partial), 0, nil, nil, true).table, refresh, store
