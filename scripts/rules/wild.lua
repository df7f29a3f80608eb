-- The mover places X or O, and whoever completes three alike wins.

---@type Rules
return {
  size = { 3, 3 },
  line = 3,
  marks = { "X", "O" }, -- Declared marks belong to no seat.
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
      return { winner = move.seat, line = line }
    elseif state:full() then
      return { draw = true }
    end
  end,
}
