-- While it is learning, it stores a value of each kind, and the moves and keys of one game.
-- At any other time it checks that they still mean the same.
local SAMPLES = {
  true, false, 0, -7, math.maxinteger, math.mininteger, 1.0, 0.1, -2.5e-300, math.huge, -math.huge,
  "", "word", 'a"b', "two words\n", "\0\255", "true", "t1",
}

local function store(game, memory)
  memory.samples, memory.places, memory.steps = SAMPLES, {}, {}
  for place, sample in ipairs(SAMPLES) do
    memory.places[sample] = place
  end
  memory.itself, memory.empty = memory, {}
  while not game:over() do
    local moves = game:moves()
    local move = moves[math.random(#moves)]
    game:play(move)
    local keeps_key = #memory.steps < 3 or #memory.steps % 16 == 8 or game:over()
    table.insert(memory.steps, { [move] = game:name(move), key = keeps_key and game:key() or nil })
  end
end

local function check(game, memory)
  for place, sample in ipairs(SAMPLES) do
    assert(memory.samples[place] == sample and math.type(memory.samples[place]) == math.type(sample))
    assert(memory.places[sample] == place)
  end
  assert(memory.itself == memory and next(memory.empty) == nil)
  for _, step in ipairs(memory.steps) do
    local name
    for _, move in ipairs(game:moves()) do
      name = name or step[move]
    end
    local move = assert(game:parse(assert(name, "a move has another number")))
    assert(step[move] == name, "a move has another number")
    game:play(move)
    assert(step.key == nil or step.key == game:key(), "a position has another key")
  end
  assert(game:over())
  print("all is as it was")
end

return {
  start = function(game)
    local memory = game:memory()
    if not game:learning() then
      check(game, memory)
    elseif not memory.steps then
      store(game, memory)
    end
  end,

  choose = function(game)
    return game:moves()[1]
  end,
}
