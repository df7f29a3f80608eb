-- Seat 1 places one stone, then each places two a turn. Six or more in a row win.

---@type Rules
return {
  options = { size = { default = { 19, 19 }, min = 1, help = "The columns and rows." } },
  line = 6,
  variables = { stones_left = 1 },
  repeats = false,

  setup = function(options)
    return { size = options.size }
  end,

  moves = function(state)
    return state:free_cells()
  end,

  play = function(state, move)
    state:place(move.to)
    if state.stones_left == 2 then
      state.stones_left = 1
      return move.seat -- The same seat moves again.
    end
    state.stones_left = 2
  end,

  outcome = function(state, move)
    local line = state:find_line(move.to)
    if line then
      return { winner = move.seat, line = line }
    elseif state:full() then
      return { draw = true }
    end
  end,

  status = function(state)
    return "Stones left this turn: " .. state.stones_left
  end,
}
