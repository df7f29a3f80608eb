-- Seat 1 has the odd numbers and seat 2 the even ones. Whoever fills a line that sums to 15 wins.

---The numbers that the seat to move has not yet placed.
---@param state State
---@return integer[]
local function in_hand(state)
  local numbers = {}
  for number = state:turn(), 9, 2 do
    if state.used[number] == 0 then
      numbers[#numbers + 1] = number
    end
  end
  return numbers
end

---@param state State
---@param line Cell[]
---@return boolean
local function makes_fifteen(state, line)
  local sum = 0
  for _, cell in ipairs(line) do
    if state:free(cell) then
      return false
    end
    sum = sum + tonumber(state:mark(cell))
  end
  return sum == 15
end

---@type Rules
return {
  summary = "Seat 1 has the odd numbers of 1 to 9, and seat 2 the even ones. The mover places one in a free cell, "
    .. "and each is used once. Whoever fills a line that sums to 15 wins.",
  size = { 3, 3 },
  line = 3,
  marks = { 1, 2, 3, 4, 5, 6, 7, 8, 9 },
  variables = { used = { 0, 0, 0, 0, 0, 0, 0, 0, 0 } },
  repeats = false,

  moves = function(state)
    local moves, numbers = {}, in_hand(state)
    for _, cell in ipairs(state:free_cells()) do
      for _, number in ipairs(numbers) do
        moves[#moves + 1] = { to = cell, mark = number }
      end
    end
    return moves
  end,

  play = function(state, move)
    state:place(move.to, move.mark)
    state.used[tonumber(move.mark)] = 1
  end,

  outcome = function(state, move)
    local cells = {}
    for _, line in ipairs(state:lines_through(move.to)) do
      if makes_fifteen(state, line) then
        table.move(line, 1, #line, #cells + 1, cells)
      end
    end
    if #cells > 0 then
      return { winner = move.seat, line = cells }
    elseif state:full() then
      return { draw = true }
    end
  end,

  status = function(state)
    return "Left to place: " .. table.concat(in_hand(state), " ")
  end,
}
