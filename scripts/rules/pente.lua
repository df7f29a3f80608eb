-- Flank exactly two enemy stones to capture them. Five in a row win, and so do five captures.

local DIRECTIONS = { { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 }, { -1, -1 }, { 0, -1 }, { 1, -1 } }

---@type Rules
return {
  options = { size = { default = { 19, 19 }, min = 1, help = "The columns and rows." } },
  line = 5,
  variables = { captures = { 0, 0 } },

  setup = function(options)
    if #options.size ~= 2 then
      return nil, "Pente needs a flat board, such as `size = [19, 19]`"
    end
    return { size = options.size }
  end,

  moves = function(state)
    return state:free_cells()
  end,

  play = function(state, move)
    local me, enemy = move.seat, 3 - move.seat
    state:place(move.to)
    for _, direction in ipairs(DIRECTIONS) do
      local far = state:step(move.to, direction, 3) -- It is nil past the edge.
      if far and state:owner(far) == me then
        local first, second = assert(state:step(move.to, direction)), assert(state:step(move.to, direction, 2))
        if state:owner(first) == enemy and state:owner(second) == enemy then
          state:remove(first)
          state:remove(second)
          state.captures[me] = state.captures[me] + 1
        end
      end
    end
  end,

  outcome = function(state, move)
    local line = state:find_line(move.to)
    if line or state.captures[move.seat] >= 5 then
      return { winner = move.seat, line = line }
    elseif state:full() then
      return { draw = true }
    end
  end,

  status = function(state)
    return ("Pairs captured: X %d, O %d."):format(state.captures[1], state.captures[2])
  end,
}
