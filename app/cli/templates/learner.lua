-- Learns which positions have led to wins, and moves to those.

-- The script is loaded again for each game, so this has the positions of one game only.
local visited = {}

---@type Bot
return {
  choose = function(game)
    -- The memory lasts from game to game. Here it maps a position to how its games have gone.
    local memory, moves = game:memory(), game:moves()
    local best, best_value = moves[1], -math.huge
    local explores = game:learning() and math.random() < 0.1
    for _, move in ipairs(moves) do
      game:play(move)
      local value = explores and 0 or memory[game:key()] or 0
      game:undo()
      value = value + math.random() / 1000 -- Break ties at random.
      if value > best_value then
        best, best_value = move, value
      end
    end
    game:play(best)
    visited[#visited + 1] = game:key()
    return best
  end,

  -- Called after each game of `noughts train` or `noughts play --learn`, with its last position.
  finish = function(game)
    local memory, score = game:memory(), game:score(game:seat())
    for _, key in ipairs(visited) do
      local value = memory[key] or 0
      memory[key] = value + 0.2 * (score - value)
    end
  end,
}
