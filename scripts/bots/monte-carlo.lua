-- Plays random games, and grows a tree towards the moves that win most of them.

local MOST_KILOBYTES = 100000 -- The tree stops growing well short of a script's memory.

---@class SearchNode
---@field move Move? the move that leads here
---@field seat integer? who made it
---@field visits integer
---@field total number the sum of that seat's scores
---@field untried Move[]? listed at the second visit, since most nodes never get one
---@field children SearchNode[]

---Weighs a good record against having been tried little (UCB1).
---@param node SearchNode
---@return SearchNode
local function most_urgent(node, exploration)
  local best, best_urgency, log = node.children[1], -math.huge, math.log(node.visits)
  for _, child in ipairs(node.children) do
    local urgency = child.total / child.visits + exploration * math.sqrt(log / child.visits)
    if urgency > best_urgency then
      best, best_urgency = child, urgency
    end
  end
  return best
end

---Every seat's score in one random game from here.
---@param game Game
---@return number[]
local function playout(game)
  if game:helpers_allowed() and game:seats() == 2 then
    local score = game:playouts(4, 1) -- Native code plays several in the time that Lua takes for one.
    return { score, -score }
  end
  local rest, scores = game:copy(), {}
  while not rest:over() and rest:time_left() > 0 do
    local moves = rest:moves()
    rest:play(moves[math.random(#moves)])
  end
  for seat = 1, game:seats() do
    scores[seat] = rest:over() and rest:score(seat) or 0
  end
  return scores
end

---Walks down to a new node, plays a game from it, and credits each move to the seat that made it.
---@param game Game
---@param node SearchNode
---@return number[]
local function visit(game, node, exploration)
  local scores
  if game:over() or (node.visits == 0 and node.move) then
    scores = playout(game)
  else
    node.untried = node.untried or game:moves()
    local child
    if #node.untried > 0 then
      local move = table.remove(node.untried, math.random(#node.untried))
      child = { move = move, seat = game:turn(), visits = 0, total = 0, children = {} }
      table.insert(node.children, child)
    else
      child = most_urgent(node, exploration)
    end
    game:play(assert(child.move))
    scores = visit(game, child, exploration)
    game:undo()
  end
  node.visits, node.total = node.visits + 1, node.total + (scores[node.seat] or 0)
  return scores
end

---@type Bot
return {
  options = {
    exploration = { default = 1.2, min = 0, max = 10, help = "How readily it tries moves that look bad." },
  },

  choose = function(game, options)
    local win = game:winning_moves()[1]
    if win then
      return win
    end
    if collectgarbage("count") > MOST_KILOBYTES / 2 then
      collectgarbage() -- The last move's tree.
    end
    ---@type SearchNode
    local root = { visits = 0, total = 0, children = {} }
    repeat
      visit(game, root, options.exploration)
    until game:out_of_budget() or collectgarbage("count") > MOST_KILOBYTES
    table.sort(root.children, function(a, b)
      return a.visits > b.visits or (a.visits == b.visits and a.total > b.total)
    end)
    local best = root.children[1]
    game:report({ score = best.total / best.visits })
    return best.move
  end,
}
