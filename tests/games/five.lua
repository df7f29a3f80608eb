-- Five in a row win.

return {
  size = { 15, 15 },
  line = 5,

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
