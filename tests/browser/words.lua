-- A row of cells, whose moves carry words.
return {
  size = { 4 },
  words = { "pass", "up", "down" },
  repeats = true,
  moves = function(state)
    local moves = { "pass" }
    for _, cell in ipairs(state:free_cells()) do
      moves[#moves + 1] = { to = cell, word = "up" }
      moves[#moves + 1] = { to = cell, word = "down" }
    end
    return moves
  end,
  play = function(state, move)
    if move.to then
      state:place(move.to)
    end
  end,
  outcome = function(state)
    return state:full() and { draw = true } or nil
  end,
}
