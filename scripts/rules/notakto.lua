-- Both place X. Three in a row close a board, and whoever closes the last one loses.

local BOARD_CELLS = 9

---Each board's cells are numbered one after another.
---@param cell Cell
---@return integer
local function board_of(cell)
  return (cell - 1) // BOARD_CELLS + 1
end

---@type Rules
return {
  options = {
    boards = { default = 3, min = 1, max = 1000, help = "How many 3x3 boards there are." },
  },
  line = 3,
  within_boards = true,
  marks = { "X" },
  repeats = false,
  symmetries = "all",

  setup = function(options)
    local dead = {}
    for board = 1, options.boards do
      dead[board] = 0
    end
    return { size = { options.boards, 3, 3 }, variables = { dead = dead, alive = options.boards } }
  end,

  moves = function(state)
    local moves, dead = {}, { table.unpack(state.dead) } -- A plain list is quicker to read.
    for _, cell in ipairs(state:free_cells()) do
      if dead[board_of(cell)] == 0 then
        moves[#moves + 1] = cell
      end
    end
    return moves
  end,

  play = function(state, move)
    state:place(move.to)
    if state:find_line(move.to) then
      state.dead[board_of(move.to)] = 1
      state.alive = state.alive - 1
    end
  end,

  outcome = function(state, move)
    if state.alive == 0 then
      return { loser = move.seat, line = state:find_line(move.to) }
    end
  end,

  closed = function(state)
    local cells = {}
    for cell = 1, state:cell_count() do
      if state.dead[board_of(cell)] == 1 then
        cells[#cells + 1] = cell
      end
    end
    return cells
  end,

  status = function(state)
    return ("Open boards: %d of %d."):format(state.alive, #state.dead)
  end,
}
