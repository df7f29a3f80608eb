-- Each places three marks, then slides one along a line to a free neighbour. Three in a row win.

-- By cell, in reading order: along a row, a column or a long diagonal.
local NEIGHBOURS = {
  { 2, 4, 5 }, { 1, 3, 5 }, { 2, 5, 6 },
  { 1, 5, 7 }, { 1, 2, 3, 4, 6, 7, 8, 9 }, { 3, 5, 9 },
  { 4, 5, 8 }, { 5, 7, 9 }, { 5, 6, 8 },
}

---@param state State
---@return RulesMove[]
local function moves(state)
  if state.in_hand > 0 then
    return state:free_cells()
  end
  local slides, seat = {}, state:turn()
  for from, neighbours in ipairs(NEIGHBOURS) do
    if state:owner(from) == seat then
      for _, to in ipairs(neighbours) do
        if state:free(to) then
          slides[#slides + 1] = { from = from, to = to }
        end
      end
    end
  end
  return slides
end

---@type Rules
return {
  summary = "Each player places three marks. After that, a move slides one to a free neighbour along a row, "
    .. "a column or a long diagonal. Three in a row win, and whoever cannot move loses.",
  size = { 3, 3 },
  line = 3,
  variables = { in_hand = 6 },
  moves = moves,

  play = function(state, move)
    if move.from then
      state:remove(move.from)
    else
      state.in_hand = state.in_hand - 1
    end
    state:place(move.to)
  end,

  outcome = function(state, move)
    local line = state:find_line(move.to)
    if line or #moves(state) == 0 then
      return { winner = move.seat, line = line }
    end
  end,

  status = function(state)
    return state.in_hand > 0 and ("Marks to place: %d."):format((state.in_hand + 1) // 2) or "Slide a mark: FROM-TO."
  end,
}
