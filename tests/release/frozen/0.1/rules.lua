-- Place A or B, slide the last mark one step right, or pass once. Three alike win.
return {
  players = { min = 2, max = 3 },
  options = { side = { default = 4, min = 3, max = 5, help = "Of the board." } },
  marks = { "A", "B" },
  words = { "pass" },
  line = 3,
  wrap = false,
  blocked = { 9 },
  repeats = true,
  most_legal_moves = 100,
  variables = { last = 0, passed = { 0, 0, 0 } },
  setup = function(options, seats)
    if seats > options.side then
      return nil, "too many players"
    end
    return { size = { options.side, options.side } }
  end,
  start = function(state)
    state:place(1, "A")
  end,
  moves = function(state)
    local moves = {}
    for _, cell in ipairs(state:free_cells()) do
      moves[#moves + 1] = { to = cell, mark = "A" }
      moves[#moves + 1] = { to = cell, mark = "B" }
    end
    local right = state.last > 0 and state:step(state.last, { 1, 0 })
    if right and state:free(right) then
      moves[#moves + 1] = { from = state.last, to = right }
    end
    if state.passed[state:turn()] == 0 then
      moves[#moves + 1] = "pass"
    end
    return moves
  end,
  play = function(state, move)
    if move.word then
      state.passed[move.seat] = 1
      return nil
    end
    state:place(move.to, move.mark or state:mark(move.from))
    state.last = move.to
    if move.from then
      state:remove(move.from)
      return move.seat
    end
  end,
  outcome = function(state, move)
    local line = state:find_line()
    if line then
      return { winner = move.seat, line = line }
    end
    return state:full() and { draw = true } or nil
  end,
  status = function(state)
    return "The last mark is in cell " .. state.last .. "."
  end,
  closed = function()
    return {}
  end,
}
