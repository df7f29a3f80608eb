-- The part of a bot's API that is written in Lua: `print`, and the metatables of games and moves.
local sandbox, native, methods, standard = ...

local env, options = sandbox(native, methods, standard)

math.random, math.randomseed = native.random, native.randomseed

-- A board's lines never change, and heuristics ask for them at every node.
local find_lines, find_lines_through, cell_argument = methods.lines, methods.lines_through, native.lines_through
local lines, lines_through = nil, {}

function methods.lines(game)
  if not (lines and type(game) == "userdata") then
    lines = find_lines(game)
  end
  return lines
end

function methods.lines_through(game, cell, ...)
  local known = ... == nil and lines_through[cell]
  if known then
    return known
  end
  cell = cell_argument(game, cell, ...)
  lines_through[cell] = lines_through[cell] or find_lines_through(game, cell)
  return lines_through[cell]
end

setmetatable(methods, {
  __index = function(_, name)
    if type(name) ~= "string" then
      error("a game is not a list; `game:mark(cell)` gives the mark in a cell", 0)
    end
    error("a game has no method `" .. name .. "`; " .. native.suggest(name, methods), 0)
  end,
})

local game = {
  __metatable = false,
  __name = "game",
  __index = methods,
  __newindex = function()
    error("a game cannot be changed, except by `game:play`; keep your own data in a local", 0)
  end,
  __tostring = native.show_game,
}

local function not_a_number()
  error("a move is not a number; `move.to` is its cell, and `game:name(move)` its name", 0)
end

local move = {
  __metatable = false,
  __name = "move",
  __index = native.move_field,
  __tostring = native.show_move,
  __lt = native.move_before,
  __le = function(a, b)
    return not native.move_before(b, a)
  end,
  __concat = function(a, b)
    return (type(a) == "userdata" and tostring(a) or a) .. (type(b) == "userdata" and tostring(b) or b)
  end,
  __add = not_a_number,
  __sub = not_a_number,
  __mul = not_a_number,
  __div = not_a_number,
  __idiv = not_a_number,
  __mod = not_a_number,
}

-- A table's contents are more useful to a reader than its serial number.
local function inspect(value, depth)
  if type(value) == "string" then
    return string.format("%q", value)
  elseif type(value) ~= "table" or env.getmetatable(value) ~= nil then
    return env.tostring(value)
  elseif depth == 3 then
    return "{...}"
  end
  local parts = {}
  for key, item in env.pairs(value) do
    if #parts == 100 then
      parts[101] = "..."
      break
    end
    local label = type(key) == "string" and key:match("^[%a_][%w_]*$") or "[" .. inspect(key, 3) .. "]"
    parts[#parts + 1] = (key == #parts + 1 and "" or label .. " = ") .. inspect(item, depth + 1)
  end
  -- The names of moves have commas of their own.
  local separator = type(value[1]) == "userdata" and "; " or ", "
  return #parts == 0 and "{}" or "{ " .. table.concat(parts, separator) .. " }"
end

local function inspect_all(...)
  local values = table.pack(...)
  for place = 1, values.n do
    values[place] = type(values[place]) == "string" and values[place] or inspect(values[place], 0)
  end
  return values.n > 0 and table.concat(values, "\t") or nil
end

function env.print(...)
  native.print(inspect_all(...) or "")
end

local function evaluate(chunk, first_game)
  if first_game then
    env.game = first_game
  end
  return inspect_all(chunk())
end

return { env = env, options = options, game = game, move = move, evaluate = evaluate, builtins = _ENV }
