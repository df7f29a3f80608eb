-- Wins at once if it can, and otherwise avoids moves that let an opponent do so.

---@type Bot
return {
  -- Called on each of your turns, with your own copy of the game. Return one of its moves.
  choose = function(game)
    local win = game:winning_moves()[1]
    if win then
      return win
    end

    local me, moves, safe = game:turn(), game:moves(), {}
    for _, move in ipairs(moves) do
      game:play(move) -- Try it...
      if game:turn() == me or #game:winning_moves() == 0 then
        safe[#safe + 1] = move
      end
      game:undo() -- ...and take it back.
      if game:out_of_budget() then
        break
      end
    end

    -- Some safe moves are better than others. Start here; `print` shows what you like.
    local choices = #safe > 0 and safe or moves
    return choices[math.random(#choices)]
  end,
}
