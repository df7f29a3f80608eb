-- A move must enclose a row of enemy discs, which change sides. When nobody can move, most discs win.

local DIRECTIONS = { { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 }, { -1, -1 }, { 0, -1 }, { 1, -1 } }

local function enclosed(state, cell, direction, seat)
  local count, at = 0, state:step(cell, direction)
  while at and state:owner(at) == 3 - seat do
    count, at = count + 1, state:step(at, direction)
  end
  return at and state:owner(at) == seat and count or 0
end

local function is_legal(state, cell, seat)
  for _, direction in ipairs(DIRECTIONS) do
    if enclosed(state, cell, direction, seat) > 0 then
      return true
    end
  end
  return false
end

local function can_move(state, seat)
  for _, cell in ipairs(state:free_cells()) do
    if is_legal(state, cell, seat) then
      return true
    end
  end
  return false
end

return {
  size = { 8, 8 },
  repeats = false,

  start = function(state)
    state:place(28, 2)
    state:place(29, 1)
    state:place(36, 1)
    state:place(37, 2)
  end,

  moves = function(state)
    local moves = {}
    for _, cell in ipairs(state:free_cells()) do
      if is_legal(state, cell, state:turn()) then
        moves[#moves + 1] = cell
      end
    end
    return moves
  end,

  play = function(state, move)
    for _, direction in ipairs(DIRECTIONS) do
      for distance = 1, enclosed(state, move.to, direction, move.seat) do
        local cell = state:step(move.to, direction, distance)
        state:remove(cell)
        state:place(cell)
      end
    end
    state:place(move.to)
    if not can_move(state, 3 - move.seat) then
      return move.seat
    end
  end,

  outcome = function(state)
    if can_move(state, state:turn()) then
      return
    end
    local lead = 0
    for cell = 1, 64 do
      local owner = state:owner(cell)
      lead = lead + (owner == 1 and 1 or owner == 2 and -1 or 0)
    end
    return lead == 0 and { draw = true } or { winner = lead > 0 and 1 or 2 }
  end,
}
