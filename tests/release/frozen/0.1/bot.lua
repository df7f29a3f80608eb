-- Uses every call of the bots' API at 3x3, in seat 1, after "0,0 1,0 0,1 1,1".
local lists, search, helper = require("lists"), require("search"), require("helper")
local started = false

local function check_board(game)
  assert(game:seats() == 2 and game:cell_count() == 9 and game:size()[2] == 3)
  assert(game:cell(2, 1) == 2 and game:cell(4, 1) == nil and select(2, game:coords(6)) == 2)
  assert(game:mark(1) == "X" and game:mark(1, 2) == "O" and game:owner(5) == 2 and game:free(3))
  assert(#game:lines() == 8 and #game:lines_through(5) == 4 and #game:directions() == 8)
  assert(game:step(1, { 1, 1 }, 2) == 9 and game:step(3, { 1, 0 }) == nil)
end

local function check_play(game, win)
  local key, copy = game:key(), game:copy()
  assert(game:turn() == 1 and #game:moves() == 5 and #game:history() == 4)
  assert(game:parse("0,2") == win and game:move_at(3, 1) == win and game:parse("0,0") == nil)
  assert(win.to == 3 and win.from == nil and win.word == nil and tostring(win) == "0,2")
  assert(game:name(game:winning_moves(2)[1]) == "1,2")
  game:play(win)
  assert(game:over() and game:score(1) == 1 and game:score(2) == -1 and not copy:over())
  game:undo()
  assert(game:key() == key)
end

local function check_helpers(game, win)
  assert(game:time_left() > 0 and game:nodes_left() < 1000 and not game:out_of_budget())
  assert(game:helpers_allowed() and game:ask("minimax:nodes=200") == win)
  local mean, count = game:playouts(20, 1)
  assert(mean >= -1 and mean <= 1 and count == 20)
  assert(search.best_move(game, function() return 0 end, 1) == win)
  assert(lists.pick({ 7 }) == 7 and lists.best({ 1, 3, 2 }, function(n) return n end) == 3)
  assert(#lists.filter(lists.shuffle({ 1, 2, 3 }), function(n) return n > 1 end) == 2)
  assert(helper.answer == 42 and math.random(3) <= 3 and os.clock() >= 0)
end

return {
  options = { centre = "", depth = { default = 3, min = 1, max = 9, help = "What it reports." } },
  refuse = function(game)
    return game:cell_count() ~= 9 and "only 3x3" or nil
  end,
  start = function()
    started = true
  end,
  choose = function(game, options)
    local win = game:winning_moves()[1]
    assert(started and options.centre == "2,2")
    check_board(game)
    check_play(game, win)
    check_helpers(game, win)
    game:report({ score = 1, depth = options.depth, best = win })
    print("all is well")
    return win
  end,
}
