-- Four in a row win, but three in a row without a fourth lose.

local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }

local function run(state, move, direction, sign)
  local count, at = 0, state:step(move.to, direction, sign)
  while at and state:owner(at) == move.seat do
    count, at = count + 1, state:step(at, direction, sign)
  end
  return count
end

return {
  size = { 7, 7 },
  line = 4,
  repeats = false,

  moves = function(state)
    return state:free_cells()
  end,

  play = function(state, move)
    state:place(move.to)
  end,

  outcome = function(state, move)
    local line = state:find_line(move.to)
    if line then
      return { winner = move.seat, line = line }
    end
    for _, direction in ipairs(DIRECTIONS) do
      if run(state, move, direction, 1) + run(state, move, direction, -1) == 2 then
        return { loser = move.seat }
      end
    end
    if state:full() then
      return { draw = true }
    end
  end,
}
