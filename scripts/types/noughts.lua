---@meta
-- The API of noughts, for editors. Mark a script's table with `---@type Bot` or `---@type Rules`.
-- A bot also has Lua's own library, without files, programs or the environment. Rules have only
-- `string`, `table`, `utf8`, and `math` without `random`.

---A cell's number, from 1, in reading order: along a row, down a board, then board by board.
---@alias Cell integer

---A step along each axis, such as `{ 1, 0 }` for one column to the right.
---@alias Direction integer[]

---@class Option
---@field default boolean|integer|number|string|integer[] it also gives the option's type
---@field min? number
---@field max? number
---@field help? string

---@alias Options table<string, Option|boolean|integer|number|string|integer[]>

---What a bot's `game` and the rules' `state` have in common.
---@class Board
local Board = {}

---The number of players.
---@return integer
function Board:seats() end

---The length of each axis. The last two are a board's columns and rows.
---@return integer[]
function Board:size() end

---@return integer
function Board:cell_count() end

---The cell at these coordinates, which count from 1, or nil outside the board.
---@param ... integer
---@return Cell?
function Board:cell(...) end

---@param cell Cell
---@return integer ...
function Board:coords(cell) end

---The mark in a cell, such as "X".
---@param cell Cell a cell's number, or its coordinates
---@param ... integer
---@return string?
function Board:mark(cell, ...) end

---The seat whose mark is in a cell. It is always nil where marks belong to no seat.
---@param cell Cell a cell's number, or its coordinates
---@param ... integer
---@return integer?
function Board:owner(cell, ...) end

---Whether a cell is empty, and neither blocked nor closed.
---@param cell Cell a cell's number, or its coordinates
---@param ... integer
---@return boolean
function Board:free(cell, ...) end

---Every line, as a list of its cells. Do not change the lists.
---@return Cell[][]
function Board:lines() end

---The lines through a cell. Do not change the lists.
---@param cell Cell a cell's number, or its coordinates
---@param ... integer
---@return Cell[][]
function Board:lines_through(cell, ...) end

---Every straight direction, with its opposite: 8 on a flat board.
---@return Direction[]
function Board:directions() end

---The cell some steps away, or nil outside the board.
---@param cell Cell
---@param direction Direction
---@param steps? integer 1 by default
---@return Cell?
function Board:step(cell, direction, steps) end

---A move, as a bot sees it. It can be compared, used as a key and printed.
---@class Move
---@field to Cell? the cell that it goes to
---@field from Cell? the cell that a mark leaves
---@field mark string? in games where the mover chooses the mark
---@field word string? such as "pass"

---@class Report
---@field score? number higher is better for the mover
---@field depth? integer
---@field best? Move

---A bot's own copy of the game.
---@class Game: Board
local Game = {}

---The legal moves, as a new list in a fixed order. It is empty once the game is over.
---@return Move[]
function Game:moves() end

---Makes a legal move. It counts as one node.
---@param move Move
function Game:play(move) end

---Undoes a move that the script has played.
function Game:undo() end

---The seat to move, or nil at the end. The same seat may move twice in a row.
---@return integer?
function Game:turn() end

---The bot's own seat.
---@return integer
function Game:seat() end

---@return boolean
function Game:over() end

---1 for a win, 0 for a draw, -1 for a loss. It is an error before the end.
---@param seat integer
---@return integer
function Game:score(seat) end

---A move's name, in the variant's notation.
---@param move Move
---@return string
function Game:name(move) end

---The legal move with this name, or nil and the reason why there is none.
---@param text string
---@return Move?, string?
function Game:parse(text) end

---The first legal move that goes to a cell.
---@param cell Cell a cell's number, or its coordinates
---@param ... integer
---@return Move?
function Game:move_at(cell, ...) end

---The moves that win immediately for the mover. For another seat, that seat's threats.
---@param seat? integer
---@return Move[]
function Game:winning_moves(seat) end

---Every move so far, from the first.
---@return Move[]
function Game:history() end

---A key for tables. Two keys are equal if, and only if, their positions are equal.
---@return string
function Game:key() end

---A copy of one of the rules' variables: a number, or a list of them.
---@param name string
---@return any
function Game:variable(name) end

---A table that lasts from game to game. It may hold booleans, numbers, text, moves, keys and tables of these.
---@return table
function Game:memory() end

---Whether changes to the memory will be kept: true in `noughts train` and `noughts play --learn`.
---@return boolean
function Game:learning() end

---@return Game
function Game:copy() end

---Seconds left for this move.
---@return number
function Game:time_left() end

---With `--clock`: a seat's seconds as this move began, and what each move adds. Otherwise nil.
---@param seat? integer by default the bot's own
---@return number? seconds
---@return number? increment
function Game:clock(seat) end

---Nodes left for this move, or `math.huge`.
---@return number
function Game:nodes_left() end

---Whether the time or the nodes have run out. It is fast enough for every node.
---@return boolean
function Game:out_of_budget() end

---Shows the progress of the search.
---@param report Report
function Game:report(report) end

---False under `--no-helpers`, which forbids `playouts`, `ask` and the stock library.
---@return boolean
function Game:helpers_allowed() end

---Plays random games in native code, until `count` are done or the time is up.
---@param count integer
---@param seat integer
---@return number mean the seat's mean score, from -1 to 1
---@return integer played
function Game:playouts(count, seat) end

---The move of a built-in bot. It uses this script's budget.
---@param bot string such as "hard" or "mcts:nodes=500"
---@return Move
function Game:ask(bot) end

---What a bot's script returns.
---@class Bot
---@field choose fun(game: Game, options: table<string, any>): Move? returns the move to play
---@field options? Options
---@field refuse? fun(game: Game, options: table<string, any>): string|false|nil a reason not to play this game
---@field start? fun(game: Game, options: table<string, any>) runs once, before the first move
---@field finish? fun(game: Game, options: table<string, any>) runs after each game while the bot is learning

---A position, as the rules see it. Its declared `variables` are its fields.
---@class State: Board
---@field [string] any
local State = {}

---The seat to move. In `outcome` that is already the next one.
---@return integer
function State:turn() end

---@return Cell[]
function State:free_cells() end

---Whether no cell is free.
---@return boolean
function State:full() end

---The cells of every line whose marks are all the same, or nil if there is none.
---@param cell? Cell look only through this cell, given by its number or its coordinates
---@param ... integer
---@return Cell[]?
function State:find_line(cell, ...) end

---Puts a mark in a cell, and replaces any mark that is there.
---@param cell Cell
---@param mark? string|integer the mover's by default; where seats have their own marks, it may be a seat's number
function State:place(cell, mark) end

---Empties a cell.
---@param cell Cell a cell's number, or its coordinates
---@param ... integer
function State:remove(cell, ...) end

---@class MoveParts
---@field to? Cell
---@field from? Cell
---@field mark? string|integer
---@field word? string one of the declared `words`

---A move, as the rules list it: a cell, a word, or its parts.
---@alias RulesMove Cell|string|MoveParts

---A move, as `play` and `outcome` get it.
---@class PlayedMove
---@field seat integer who makes it
---@field to Cell nil if the move is only a word
---@field from Cell?
---@field mark string?
---@field word string?

---Give one of `winner`, `loser`, `winners` and `draw`.
---@class Outcome
---@field winner? integer
---@field loser? integer everyone else wins
---@field winners? integer[]
---@field draw? boolean
---@field line? Cell[] the cells to highlight

---What a rules script returns. `size`, and one of `line`, `lines` and `outcome`, must be here or come from `setup`.
---@class Rules
---@field players? integer|{ min: integer?, max: integer? } 2 by default
---@field options? Options
---@field setup? fun(options: table<string, any>, seats: integer): Rules?, string? more fields, or nil and why not
---@field summary? string the rules in words; by default the script's first comment
---@field size? integer[] the length of each axis
---@field marks? (string|integer)[] marks that belong to no seat; by default each seat has its own
---@field words? string[] every word that a move may have
---@field line? integer the length of the straight lines
---@field wrap? boolean lines and steps continue from one edge to the opposite one
---@field within_boards? boolean no line crosses from one board to another
---@field lines? Cell[][] the lines themselves, in place of `line`
---@field blocked? Cell[] cells that are not part of the game
---@field gravity? boolean people may omit the row when they type a move
---@field variables? table<string, integer|integer[]> the rest of the state, with its initial values
---@field repeats? boolean false promises that every move adds a mark, which speeds up searches
---@field most_legal_moves? integer needed only by games with thousands of moves in one position
---@field symmetries? "all"|(fun(...: integer): ...: integer)[] maps of the coordinates that change no game
---@field start? fun(state: State) sets up the first position
---@field moves? fun(state: State): RulesMove[] the legal moves of an unfinished game; by default the free cells
---@field play? fun(state: State, move: PlayedMove): integer? may return the next seat; by default it places a mark
---@field outcome? fun(state: State, move: PlayedMove): Outcome? nil until the end; by default a line wins
---@field status? fun(state: State): string? a line for the players
---@field closed? fun(state: State): Cell[]? cells to show as closed
---@field forbidden? fun(state: State): Cell[]? cells to show as forbidden to the mover
---@field vanishing? fun(state: State): Cell[]? cells whose marks leave the board with the next move
---@field why_not? fun(state: State, move: PlayedMove): string? why a move is not legal, for the player
---@field evaluate? fun(state: State, seat: integer): number a guess from -1 to 1 at how the seat stands, for bots
