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

  -- Whatever must be remembered goes here. It is then `state.NAME`, and `game:variable("NAME")` in a bot.
  variables = {},

  -- Each of the next three functions does what its default does, so delete those that you do not change.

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

  -- If turning or mirroring the board changes nothing, say so, and `noughts solve` is much faster.
  -- symmetries = "all",

  -- What a player sees after a move that is not in `moves`. With nil, noughts gives its own reason.
  -- why_not = function(state, move) return state:free(move.to) and "start at an edge" or nil end,

  -- For bots: a guess at how a seat stands, from -1 (lost) to 1 (won).
  -- evaluate = function(state, seat) return state:owner(2, 2) == seat and 0.2 or 0 end,
}
