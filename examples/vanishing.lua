-- Three in a row win, but when a player places a fourth mark, their oldest one vanishes.

---Where a seat's marks are, from the oldest. 0 stands for none.
---@param state State
---@param seat integer
---@return integer[]
local function marks_of(state, seat)
  return seat == 1 and state.crosses or state.noughts
end

---@type Rules
return {
  size = { 3, 3 },
  line = 3,
  variables = { crosses = { 0, 0, 0 }, noughts = { 0, 0, 0 } },

  moves = function(state)
    return state:free_cells()
  end,

  play = function(state, move)
    local marks = marks_of(state, move.seat)
    if marks[1] ~= 0 then
      state:remove(marks[1])
    end
    marks[1], marks[2], marks[3] = marks[2], marks[3], move.to
    state:place(move.to)
  end,

  outcome = function(state, move)
    local line = state:find_line(move.to)
    if line then
      return { winner = move.seat, line = line }
    end
  end,

  vanishing = function(state)
    local oldest = marks_of(state, state:turn())[1]
    if oldest ~= 0 then
      return { oldest } -- The screen points it out.
    end
  end,
}
