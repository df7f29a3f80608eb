-- Take turns marking a free cell. Three in a row win.

---@type Rules
return {
  -- What a variant, or `--set`, may change.
  options = {
    side = { default = 4, min = 3, max = 19, help = "The length of the board's side." },
  },

  setup = function(options)
    return { size = { options.side, options.side }, line = 3 }
  end,

  -- Whatever must be remembered goes here, and is then `state.NAME`. Undo and bots need that.
  variables = {},

  -- A move is a cell, or a table such as { from = 1, to = 2 } or { to = 5, mark = "O" }.
  moves = function(state)
    return state:free_cells()
  end,

  -- It may change any cells. To give a seat another move, return that seat.
  play = function(state, move)
    state:place(move.to)
  end,

  -- Asked after each move. The game goes on while it returns nothing.
  outcome = function(state, move)
    local line = state:find_line(move.to)
    if line then
      return { winner = move.seat, line = line }
    elseif state:full() then
      return { draw = true }
    end
  end,
}
