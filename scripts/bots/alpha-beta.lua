-- Looks as far ahead as its budget allows. Nobody can beat it at 3x3.

local cut_short = false -- Whether the last search stopped anywhere before the end of the game.

---What the position is worth to `me`, held between `alpha` and `beta`, and the move that gets it.
---@param game Game
---@return number, Move?
local function search(game, me, depth, alpha, beta)
  local seat = game:turn()
  if not seat then
    return game:score(me) * (1 + depth) -- The sooner a win, the better; the later a loss.
  elseif depth == 0 or game:out_of_budget() then
    cut_short = true
    return 0
  end
  local moves, best = game:moves(), nil
  for index = 1, #moves do
    game:play(moves[index])
    local score = search(game, me, depth - 1, alpha, beta)
    game:undo()
    -- Asking whose turn it is, not taking turns by depth, stays right when a seat moves twice.
    if seat == me and score > alpha then
      alpha, best = score, moves[index]
    elseif seat ~= me and score < beta then
      beta = score
    end
    if alpha >= beta then
      break -- One side already has a better choice elsewhere, so play never comes here.
    end
  end
  return seat == me and alpha or beta, best
end

---@type Bot
return {
  choose = function(game)
    local best, depth = game:moves()[1], 0
    repeat
      depth, cut_short = depth + 1, false
      local score, move = search(game, game:turn(), depth, -math.huge, math.huge)
      if depth > 1 and game:out_of_budget() then
        break -- An unfinished search cannot be trusted.
      end
      best = move or best
      game:report({ score = score, depth = depth, best = best })
    until score ~= 0 or not cut_short
    return best
  end,
}
