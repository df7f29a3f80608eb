-- The search of `alpha-beta.lua` on a plain table with its own win check, and no clock to read.

local LINES = { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 } }
local board, cut_short, nodes = { 0, 0, 0, 0, 0, 0, 0, 0, 0 }, false, 0

local function has_won(seat)
  for index = 1, 8 do
    local line = LINES[index]
    if board[line[1]] == seat and board[line[2]] == seat and board[line[3]] == seat then
      return true
    end
  end
  return false
end

local function search(seat, free, depth, alpha, beta)
  if has_won(3 - seat) then
    return (seat == 1 and -1 or 1) * (1 + depth)
  elseif free == 0 then
    return 0
  elseif depth == 0 then
    cut_short = true
    return 0
  end
  local best
  for cell = 1, 9 do
    if board[cell] == 0 then
      board[cell], nodes = seat, nodes + 1
      local score = search(3 - seat, free - 1, depth - 1, alpha, beta)
      board[cell] = 0
      if seat == 1 and score > alpha then
        alpha, best = score, cell
      elseif seat ~= 1 and score < beta then
        beta = score
      end
      if alpha >= beta then
        break
      end
    end
  end
  return seat == 1 and alpha or beta, best
end

---@type Bot
return {
  choose = function(game)
    local depth = 0
    local score, best
    nodes = 0
    repeat
      depth, cut_short = depth + 1, false
      score, best = search(1, 9, depth, -math.huge, math.huge)
    until score ~= 0 or not cut_short
    game:report({ score = nodes }) -- So that the benchmark can see that the searches are the same.
    return game:move_at(assert(best))
  end,
}
