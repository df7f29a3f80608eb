-- Both place X or O. Five alike in a row win for seat 1, and a full board without them for seat 2.

local ORDER, CHAOS = 1, 2

---@type Rules
return {
  summary = "The mover places X or O in a free cell. Five or more alike in a row win for seat 1 (Order), "
    .. "whoever placed them. A full board without them wins for seat 2 (Chaos).",
  size = { 6, 6 },
  line = 5,
  marks = { "X", "O" },
  repeats = false,

  moves = function(state)
    local moves = {}
    for _, cell in ipairs(state:free_cells()) do
      moves[#moves + 1] = { to = cell, mark = "X" }
      moves[#moves + 1] = { to = cell, mark = "O" }
    end
    return moves
  end,

  play = function(state, move)
    state:place(move.to, move.mark)
  end,

  outcome = function(state, move)
    local line = state:find_line(move.to)
    if line then
      return { winner = ORDER, line = line }
    elseif state:full() then
      return { winner = CHAOS }
    end
  end,

  status = function(state)
    return state:turn() == ORDER and "Order wants five alike in a row." or "Chaos wants no five alike in a row."
  end,
}
