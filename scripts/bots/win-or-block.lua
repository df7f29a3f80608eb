-- Wins if it can, stops the next player from winning, and otherwise plays at random.

---How the position looks to `me`, who has just moved: 1 is good, 0 quiet, and below that bad.
---@param game Game
---@param me integer
---@return integer
local function judge(game, me)
  if game:over() then
    return 2 * game:score(me) -- In some games, completing a line loses.
  elseif #game:winning_moves() == 0 then
    return 0
  end
  -- Whoever moves next can win. In some games that is the same seat again.
  return game:turn() == me and 1 or -1
end

---@type Bot
return {
  choose = function(game)
    local win = game:winning_moves()[1]
    if win then
      return win
    end

    local me, moves = assert(game:turn()), game:moves()
    local best, best_verdict = moves[1], -math.huge
    repeat
      local move = table.remove(moves, math.random(#moves))
      game:play(move) -- Try it on our own copy of the game...
      local verdict, again = judge(game, me), game:turn() == me
      game:undo() -- ...and take it back.
      if verdict > best_verdict then
        best, best_verdict = move, verdict
      end
      -- A quiet move will do, unless a second move of ours might follow it with a win.
      local good_enough = verdict > 0 or (verdict == 0 and not again)
    until good_enough or #moves == 0 or game:out_of_budget()
    return best
  end,
}
