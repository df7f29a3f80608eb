-- Rules with a variable of each kind, and moves with every part.
return {
  size = { 3, 2 },
  marks = { "A", "B" },
  words = { "pass", "loudly" },
  variables = { played = 0, last = { -1, 70000 } },

  moves = function(state)
    local moves = { "pass" }
    for _, cell in ipairs(state:free_cells()) do
      moves[#moves + 1] = { from = cell % 6 + 1, to = cell, mark = "B", word = "loudly" }
      moves[#moves + 1] = { to = cell, mark = "A" }
    end
    return moves
  end,

  play = function(state, move)
    state.played, state.last[move.seat] = state.played + 1, move.to or 0
    if move.to then
      state:place(move.to, move.mark)
    end
  end,

  outcome = function(state)
    return state.played == 8 and { winner = 2 } or nil
  end,
}
