-- Ordinary 3x3, to compare with the native `grid`.

---@type Rules
return {
  size = { 3, 3 },
  line = 3,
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
    elseif state:full() then
      return { draw = true }
    end
  end,
}
