-- Plays where the most promising lines cross: its own, and those it must spoil.

---A line is worth something while only one seat has marks on it, and much more with each mark.
---@param game Game
---@param line Cell[]
---@param me integer
---@param defence number
---@return number
local function worth(game, line, me, defence)
  local holder, count = nil, 0
  for _, cell in ipairs(line) do
    local owner = game:owner(cell)
    if owner and holder and owner ~= holder then
      return 0
    elseif owner then
      holder, count = owner, count + 1
    end
  end
  return 6 ^ count * ((holder == nil or holder == me) and 1 or defence)
end

---Whether a move neither loses nor lets somebody else win at once.
---@param game Game
---@param move Move
---@param me integer
---@return boolean
local function is_safe(game, move, me)
  game:play(move)
  local safe = game:turn() == me or #game:winning_moves() == 0
  if game:over() then
    safe = game:score(me) >= 0
  end
  game:undo()
  return safe
end

---@type Bot
return {
  options = {
    defence = { default = 0.8, min = 0, max = 10, help = "What another's line is worth beside its own." },
  },

  choose = function(game, options)
    local me, win = assert(game:turn()), game:winning_moves()[1]
    if win then
      return win
    end

    local moves, value = game:moves(), {}
    for _, move in ipairs(moves) do
      value[move] = math.random() / 2 -- A move can be a key. The noise breaks ties.
      if move.to and game:time_left() > 0 then -- A move such as `pass` goes to no cell.
        for _, line in ipairs(game:lines_through(move.to)) do
          value[move] = value[move] + worth(game, line, me, options.defence)
        end
      end
    end
    table.sort(moves, function(a, b)
      return value[a] > value[b]
    end)

    for _, move in ipairs(moves) do
      if is_safe(game, move, me) or game:out_of_budget() then
        return move
      end
    end
    return moves[1]
  end,
}
