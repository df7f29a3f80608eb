-- Seat 1 joins the left and right edges, and seat 2 the top and bottom. A cell has six neighbours.

local SIDE = 9
local NEIGHBOURS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, -1 }, { -1, 1 } }

return {
  size = { SIDE, SIDE },
  repeats = false,

  moves = function(state)
    return state:free_cells()
  end,

  play = function(state, move)
    state:place(move.to)
  end,

  outcome = function(state, move)
    local group, seen, reached = { move.to }, { [move.to] = true }, {}
    for _, cell in ipairs(group) do
      reached[select(move.seat, state:coords(cell))] = true
      for _, direction in ipairs(NEIGHBOURS) do
        local near = state:step(cell, direction)
        if near and not seen[near] and state:owner(near) == move.seat then
          seen[near], group[#group + 1] = true, near
        end
      end
    end
    if reached[1] and reached[SIDE] then
      return { winner = move.seat, line = group }
    end
  end,
}
