//! Bots with one planted fault each.

use serde_json::Value;

use crate::support::Sandbox;

/// `perfect(game)` is the first of the best moves, and `worst(game)` the first of the worst.
const SEARCH: &str = r#"
local function value(game, alpha, beta)
  local seat = game:turn()
  for _, move in ipairs(game:moves()) do
    game:play(move)
    alpha = math.max(alpha, game:over() and game:score(seat) or -value(game, -beta, -alpha))
    game:undo()
    if alpha >= beta then break end
  end
  return alpha
end
local function pick(game, sign)
  local moves, seat, best, most = game:moves(), game:turn(), nil, -2
  if #moves >= 8 and sign == 1 then
    for _, move in ipairs(moves) do
      if game:name(move) == "1,1" then return move end
    end
    return moves[1]
  end
  for _, move in ipairs(moves) do
    game:play(move)
    local worth = sign * (game:over() and game:score(seat) or -value(game, -1, 1))
    game:undo()
    if worth > most then best, most = move, worth end
  end
  return best
end
local function perfect(game) return pick(game, 1) end
local function worst(game) return pick(game, -1) end
local turns, left = 0, 99
"#;

/// A folder with `bot.lua`, whose `choose` has this body.
pub fn with_bot(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.lua",
        format!("{SEARCH}return {{ choose = function(game) turns = turns + 1\n{body}\nend }}"),
    );
    sandbox
}

/// The verdict, which must agree with the exit status.
#[track_caller]
pub fn audit(sandbox: &Sandbox, arguments: &str) -> Value {
    let run = sandbox.run(&format!("audit {arguments} --json"));
    let verdict: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    run.exits((verdict["unbeatable"] == false).into());
    verdict
}

pub fn losing_game(verdict: &Value) -> Vec<&str> {
    let moves = verdict["losing_game"].as_array().unwrap_or_else(|| panic!("{verdict}"));
    moves.iter().map(|name| name.as_str().unwrap()).collect()
}
