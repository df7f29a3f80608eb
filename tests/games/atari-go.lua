-- The first to surround a group of enemy stones wins. A move that leaves its own group surrounded loses.

local NEIGHBOURS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

local function is_surrounded(state, stone)
  local group, seen, seat = { stone }, { [stone] = true }, state:owner(stone)
  for _, cell in ipairs(group) do
    for _, direction in ipairs(NEIGHBOURS) do
      local near = state:step(cell, direction)
      if near and not state:owner(near) then
        return false
      elseif near and not seen[near] and state:owner(near) == seat then
        seen[near], group[#group + 1] = true, near
      end
    end
  end
  return true
end

return {
  size = { 9, 9 },
  repeats = false,

  moves = function(state)
    return state:free_cells()
  end,

  play = function(state, move)
    state:place(move.to)
  end,

  outcome = function(state, move)
    for _, direction in ipairs(NEIGHBOURS) do
      local near = state:step(move.to, direction)
      if near and state:owner(near) == 3 - move.seat and is_surrounded(state, near) then
        return { winner = move.seat }
      end
    end
    if is_surrounded(state, move.to) then
      return { loser = move.seat }
    end
  end,
}
