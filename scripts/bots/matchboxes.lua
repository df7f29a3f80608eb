-- Donald Michie's matchboxes: it repeats the moves that have won. Teach it with `noughts train`.
--
-- Each position has a box, with beads for each move. The bot draws a bead at random, and plays that
-- move. After the game it adds beads for the moves that it drew, or takes some away.
--
-- The memory is a table from a position's key to its box, and a box is a table from a move to its
-- beads. A move that is not in the box still has as many as it began with.

---The draws of this game.
---@type { key: string, move: Move }[]
local drawn = {}

---@param box table<Move, integer>
---@param moves Move[]
---@param beads integer
---@return Move
local function draw(box, moves, beads)
  local total = 0
  for _, move in ipairs(moves) do
    total = total + (box[move] or beads)
  end
  if total > 0 then
    local bead = math.random(total)
    for _, move in ipairs(moves) do
      bead = bead - (box[move] or beads)
      if bead <= 0 then
        return move
      end
    end
  end
  return moves[math.random(#moves)] -- Michie's machine resigned when a box was empty.
end

---@type Bot
return {
  options = {
    beads = { default = 2, min = 1, max = 1000, help = "The beads that each move begins with." },
    win = { default = 3, min = 0, max = 1000, help = "The beads that a win adds." },
    draw = { default = 1, min = 0, max = 1000, help = "The beads that a draw adds." },
    loss = { default = 1, min = 0, max = 1000, help = "The beads that a loss takes away." },
  },

  choose = function(game, options)
    local key = game:key()
    local move = draw(game:memory()[key] or {}, game:moves(), options.beads)
    drawn[#drawn + 1] = { key = key, move = move }
    return move
  end,

  finish = function(game, options)
    local boxes, score = game:memory(), game:score(game:seat())
    local reward = score > 0 and options.win or score == 0 and options.draw or -options.loss
    for _, choice in ipairs(drawn) do
      local box = boxes[choice.key] or {}
      box[choice.move] = math.max(0, (box[choice.move] or options.beads) + reward)
      boxes[choice.key] = box
    end
  end,
}
