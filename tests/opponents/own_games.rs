//! `hard` and `best` under rules in Lua, which promise them nothing.

use noughts::sdk::{Move, Position, Rng};
use serde_json::Value;

use crate::support::{REPOSITORY, Sandbox};

const STRONG: [&str; 2] = ["hard", "best"];

fn file(name: &str) -> String {
    format!("{REPOSITORY}/{name}.toml")
}

/// With this much time, only the nodes limit the search.
fn think(sandbox: &Sandbox, variant: &str, bot: &str, nodes: u32, moves: &str) -> Value {
    let budget = format!("{bot}:time=60,nodes={nodes},threads=1");
    sandbox.json(&format!("think '{variant}' {budget} --moves '{moves}' --seed 1"))
}

#[test]
fn they_block_a_four_at_pente_and_claim_no_proof() {
    let (sandbox, pente) = (Sandbox::new(), file("examples/pente"));
    for (bot, nodes) in STRONG.into_iter().flat_map(|bot| [(bot, 1), (bot, 2000)]) {
        let answer = think(&sandbox, &pente, bot, nodes, "k10 j10 l10 a15 m10 a1 n10");
        assert_eq!(answer["move"], "o10", "{bot}: {answer}");
        assert!(answer["score"].as_f64().is_none_or(|score| score.abs() < 1.0), "{answer}");
    }
}

#[test]
fn they_spend_both_stones_on_an_open_four_at_connect6() {
    let (sandbox, connect6) = (Sandbox::new(), file("examples/connect6"));
    for bot in STRONG {
        let mut moves = "j10 a1 a3 k10 l10 a17 s1 m10 s19".to_owned();
        let mut columns = Vec::new();
        for _ in 0..2 {
            let answer = think(&sandbox, &connect6, bot, 1, &moves);
            let stone = answer["move"].as_str().unwrap();
            moves += &format!(" {stone}");
            columns.extend(stone.strip_suffix("10").map(str::to_owned));
        }
        columns.sort();
        assert!(["hn", "in", "io"].contains(&&*columns.concat()), "{bot}: {moves}");
    }
}

fn wins(position: &mut Position, mv: Move) -> bool {
    let seat = position.turn().unwrap();
    position.play(mv).unwrap();
    let wins = position.outcome().is_some_and(|end| end.winners.contains(seat));
    position.undo();
    wins
}

fn is_safe(position: &mut Position, mv: Move) -> bool {
    let seat = position.turn().unwrap();
    position.play(mv).unwrap();
    let is_safe = match position.outcome() {
        Some(end) => end.winners.score(seat) >= 0,
        None => !position.moves().unwrap().into_iter().any(|reply| wins(position, reply)),
    };
    position.undo();
    is_safe
}

#[test]
fn with_one_node_they_take_a_win_in_one_and_allow_none() {
    let (sandbox, engine) = (Sandbox::new(), noughts::Engine::new());
    let own = ["atari-go", "hex", "squava", "five"].map(|it| file(&format!("tests/games/{it}")));
    for name in own.iter().map(String::as_str).chain(["order-chaos", "morris"]) {
        let (variant, mut tested) = (engine.variant(name).unwrap(), 0);
        for (seed, back) in (0..4).flat_map(|seed| [(seed, 1), (seed, 2)]) {
            let (mut position, mut rng) = (Position::start(&variant.game).unwrap(), Rng(seed));
            let mut names = Vec::new();
            while position.turn().is_some() {
                let moves = position.moves().unwrap();
                let winning = moves.iter().copied().find(|&mv| wins(&mut position, mv));
                let mv = winning.unwrap_or(moves[rng.below(moves.len())]);
                names.push(variant.notation.move_name(&position, mv).unwrap());
                position.play(mv).unwrap();
            }
            (0..back).for_each(|_| drop((position.undo(), names.pop())));
            let moves = position.moves().unwrap();
            let can_win = moves.iter().any(|&mv| wins(&mut position, mv));
            let is_right = if can_win { wins } else { is_safe };
            let right = moves.iter().filter(|&&mv| is_right(&mut position, mv));
            let right: Vec<_> = right.copied().collect();
            let right = right.iter().map(|&mv| variant.notation.move_name(&position, mv).unwrap());
            let right: Vec<_> = right.collect();
            for bot in STRONG.into_iter().filter(|_| (1..moves.len()).contains(&right.len())) {
                let answer = think(&sandbox, name, bot, 1, &names.join(" "));
                assert!(right.iter().any(|it| answer["move"] == *it), "{name} {names:?}: {answer}");
                tested += 1;
            }
        }
        assert!(tested >= 4, "{name}");
    }
}

#[test]
fn a_false_evaluate_and_false_lines_prove_nothing() {
    let sandbox = Sandbox::new();
    let five = std::fs::read_to_string(format!("{REPOSITORY}/tests/games/five.lua")).unwrap();
    let lies = "return {\n  line = 3,\n  evaluate = function() return -1 end,";
    assert_eq!(five.matches("\nreturn {").count(), 1);
    sandbox.write("liar.lua", five.replace("\nreturn {", &format!("\n{lies}")));
    sandbox.write("liar.toml", "rules = 'liar.lua'\nnotation = 'letters'");
    for bot in STRONG {
        let quiet = think(&sandbox, "liar.toml", bot, 500, "h8 a1 i8 a15");
        assert!(quiet["score"].as_f64().unwrap().abs() < 1.0, "{quiet}");
        assert_eq!(think(&sandbox, "liar.toml", bot, 500, "h8 g8 i8 a1 j8 a15 k8")["move"], "l8");
    }
}

#[test]
fn hard_beats_medium_whether_or_not_lines_decide() {
    let sandbox = Sandbox::new();
    for name in ["five", "hex", "squava"] {
        let bots = "hard:time=60,nodes=600 medium:time=60,nodes=20000";
        let variant = file(&format!("tests/games/{name}"));
        let standings = sandbox.json(&format!("arena '{variant}' {bots} --games 6 --seed 1"));
        assert!(standings["players"][0]["score"].as_f64().unwrap() > 0.6, "{name}: {standings}");
    }
}

/// The first seat may take a draw, or play on and win, though `evaluate` says that it will lose.
const DRAW_OR_HIDDEN_WIN: &str = r#"return {
  size = { 4, 4 },
  repeats = false,
  moves = function(state) return { table.unpack(state:free_cells(), 1, 2) } end,
  outcome = function(state, move)
    local marks = 16 - #state:free_cells()
    if marks == 1 and move.to == 1 then return { draw = true } end
    if marks == 7 then return { winner = 1 } end
  end,
  evaluate = function(_, seat) return seat == 1 and -1 or 1 end,
}"#;

#[test]
fn a_search_by_estimates_spends_no_nodes_on_a_proved_draw() {
    let sandbox = Sandbox::new();
    sandbox.write("hidden.lua", DRAW_OR_HIDDEN_WIN);
    sandbox.write("hidden.toml", "rules = 'hidden.lua'");
    // The whole game has 64 positions with moves.
    let answer = sandbox.json("think hidden.toml mcts:guided=true,time=60,threads=1 --nodes 64");
    assert_eq!(answer["score"], 1.0, "{answer}");
}
