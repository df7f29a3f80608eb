-- Learns what positions are worth, from what the next ones are worth. Teach it with `noughts train`.
--
-- The memory has a table for each seat, from a position's key to its value for that seat: from -1
-- for a loss to 1 for a win.

-- A position that is not in the table counts as a little worse than a draw, so that the bot
-- prefers one that it knows to be safe.
local UNKNOWN <const> = -0.1

---The value for the bot of the position after a move.
---@param game Game
---@param move Move
---@param values table<string, number>
---@return number
local function value_after(game, move, values)
  game:play(move)
  local value = game:over() and game:score(game:seat()) or values[game:key()] or UNKNOWN
  game:undo()
  return value
end

---The mover's best move, and its value for the bot. Other seats are taken to do their worst to it.
---@param game Game
---@param values table<string, number>
---@return Move, number
local function best_move(game, values)
  local sign = game:turn() == game:seat() and 1 or -1
  local best, highest, ties = nil, -math.huge, 0
  for tried, move in ipairs(game:moves()) do
    local value = sign * value_after(game, move, values)
    if value > highest then
      best, highest, ties = move, value, 1
    elseif value == highest then
      ties = ties + 1
      best = math.random(ties) == 1 and move or best -- Each of them is equally likely.
    end
    if tried % 16 == 0 and game:time_left() == 0 then
      break
    end
  end
  return assert(best), sign * highest
end

local values ---@type table<string, number>

---@type Bot
return {
  options = {
    explore = { default = 0.6, min = 0, max = 1, help = "The chance of a random move while it is learning." },
    rate = { default = 0.9, min = 0, max = 1, help = "How far a value moves towards its new estimate." },
    discount = { default = 0.9, min = 0, max = 1, help = "What a result is worth one move earlier." },
  },

  start = function(game)
    local memory, seat = game:memory(), game:seat()
    memory[seat] = memory[seat] or {}
    values = memory[seat]
  end,

  choose = function(game, options)
    if game:learning() and math.random() < options.explore then
      local moves = game:moves()
      return moves[math.random(#moves)]
    end
    return (best_move(game, values))
  end,

  -- Goes back through the game. Each position learns from its best move, and not from the one
  -- that was played, so random moves and weak opponents teach it nothing false.
  finish = function(game, options)
    for _ = 1, #game:history() do
      game:undo()
      local key, estimate = game:key(), options.discount * select(2, best_move(game, values))
      if game:out_of_budget() then
        return
      end
      local value = values[key] or UNKNOWN
      values[key] = value + options.rate * (estimate - value)
    end
  end,
}
