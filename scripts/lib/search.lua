-- An alpha-beta search for any game, which needs only a way to judge a position.
local search = {}

---A win is worth at least this, so `evaluate` must stay below it.
search.WIN = 1e9

---Searches deeper and deeper until the budget runs out, the result is certain, or `most_depth` is
---done. Every other seat is taken to play against the mover.
---@param game Game an unfinished game
---@param evaluate fun(game: Game, seat: integer): number how good an unfinished position is for a seat
---@param most_depth? integer
---@return Move move
---@return number score
function search.best_move(game, evaluate, most_depth)
  local me = assert(game:turn(), "the game is over, so there is no move to find")
  assert(type(evaluate) == "function", "`best_move` needs a function `evaluate(game, seat)`")
  local favourite = {} -- The best move last time in each position is tried first.
  local cut_short

  local function value(depth, alpha, beta)
    local seat = game:turn()
    if not seat then
      return game:score(me) * (search.WIN + depth)
    elseif depth == 0 or game:out_of_budget() then
      cut_short = true
      return (assert(evaluate(game, me), "`evaluate` must return a number for every position"))
    end
    local key, moves, best = game:key(), game:moves(), nil
    for index = 2, #moves do
      if moves[index] == favourite[key] then
        moves[1], moves[index] = moves[index], moves[1]
      end
    end
    for _, move in ipairs(moves) do
      game:play(move)
      local score = value(depth - 1, alpha, beta)
      game:undo()
      if seat == me and score > alpha then
        alpha, best = score, move
      elseif seat ~= me and score < beta then
        beta, best = score, move
      end
      if alpha >= beta or game:out_of_budget() then
        break
      end
    end
    if depth > 1 then
      favourite[key] = best or favourite[key]
    end
    return seat == me and alpha or beta, best
  end

  local best, best_score, depth = game:moves()[1], 0.0, 0
  repeat
    depth, cut_short = depth + 1, false
    local score, move = value(depth, -math.huge, math.huge)
    if depth > 1 and game:out_of_budget() then
      break
    end
    best, best_score = move or best, score
    game:report({ score = score, depth = depth, best = best })
  until math.abs(score) >= search.WIN or not cut_short or depth == most_depth
  return best, best_score
end

return search
