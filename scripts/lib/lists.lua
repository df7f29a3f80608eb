-- Small helpers for lists, such as those of moves.
local lists = {}

---A random item, or nil if there are none.
---@generic T
---@param list T[]
---@return T?
function lists.pick(list)
  return #list > 0 and list[math.random(#list)] or nil
end

---Puts the list itself in a random order, and returns it.
---@generic T
---@param list T[]
---@return T[]
function lists.shuffle(list)
  for last = #list, 2, -1 do
    local other = math.random(last)
    list[last], list[other] = list[other], list[last]
  end
  return list
end

---A new list of the items that pass a test.
---@generic T
---@param list T[]
---@param test fun(item: T): any
---@return T[]
function lists.filter(list, test)
  local kept = {}
  for _, item in ipairs(list) do
    if test(item) then
      kept[#kept + 1] = item
    end
  end
  return kept
end

---The first item with the highest score, and that score.
---@generic T
---@param list T[]
---@param score fun(item: T): number
---@return T?, number
function lists.best(list, score)
  local best, highest = nil, -math.huge
  for _, item in ipairs(list) do
    local value = assert(score(item), "the function given to `best` must return a number")
    if best == nil or value > highest then
      best, highest = item, value
    end
  end
  return best, highest
end

return lists
