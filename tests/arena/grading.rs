//! A folder of scripts, some of them broken.

use std::collections::BTreeMap;

use crate::support::{Sandbox, assert_has};
use crate::{FIRST, games, player};

/// One move ends the game, unless it is in the last cell.
const FAULTY_RULES: &str = "return {
  size = { 3 },
  moves = function(state)
    local moves = {}
    for _, cell in ipairs(state:free_cells()) do moves[#moves + 1] = { to = cell } end
    return moves
  end,
  play = function(state, move)
    assert(move.to ~= state:free_cells()[3], 'unlucky')
    state:place(move.to, move.seat)
  end,
  outcome = function() return { draw = true } end,
}";

type Row = BTreeMap<String, String>;

fn grades(sandbox: &Sandbox) -> BTreeMap<String, Row> {
    let mut file = csv::Reader::from_path(sandbox.path().join("grades.csv")).unwrap();
    file.deserialize::<Row>().map(Result::unwrap).map(|row| (row["name"].clone(), row)).collect()
}

#[test]
fn each_script_gets_its_row_and_the_broken_ones_their_reasons() {
    let sandbox = Sandbox::new();
    let broken: [(&str, &[u8], &str); 8] = [
        ("syntax.lua", b"return { choose = function(game) ", "syntax.lua:1"),
        ("crash.lua", b"return { choose = function() error('oops') end }", "oops"),
        ("loop.lua", b"return { choose = function() while true do end end }", "time"),
        ("centre.lua", b"return { choose = function(game) return game:parse('1,1') end }", "1,1"),
        ("copy.lua", b"return require('alice')", "alice"),
        ("empty.lua", b"", "empty.lua"),
        ("binary.lua", b"\x1bLua\xff\xfe", "UTF-8"),
        ("unsure.toml", b"strategy = 'guess'", "guess"),
    ];
    sandbox.write("class/alice.lua", FIRST);
    let mut paths = vec!["class/alice.lua".to_owned()];
    for (file, text, _) in broken {
        sandbox.write(&format!("class/{file}"), text);
        paths.push(format!("class/{file}"));
    }
    let flags = "--against random --against minimax --no-helpers --games 2 --time 0.05 --seed 1 --csv grades.csv";
    sandbox.run(&format!("arena 3x3 {} {flags}", paths.join(" "))).succeeds().prints(&[
        "Forfeits",
        "crash, 4 games",
        "noughts think 3x3 class/crash.lua",
    ]);

    assert!(
        sandbox.read("grades.csv").starts_with(
            "name,source,games,wins,draws,losses,forfeits,score,reason,random,minimax\n"
        )
    );
    let rows = grades(&sandbox);
    assert_eq!(rows.len(), 9);
    assert_eq!(
        ["source", "games", "forfeits", "reason"].map(|column| &rows["alice"][column]),
        ["class/alice.lua", "4", "0", ""]
    );
    for (file, _, reason) in broken {
        let row = &rows[file.split('.').next().unwrap()];
        assert_eq!(
            ["losses", "forfeits", "score", "random"].map(|column| &row[column]),
            ["4", "4", "0.0000", "0.0000"],
            "{file}"
        );
        assert_has(&row["reason"], &[reason]);
    }
}

#[test]
fn bots_of_one_name_are_told_apart_and_names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("alice/bot.lua", FIRST);
    sandbox.write("bob/bot.lua", FIRST);
    sandbox.write("=1+1,\"x\".lua", "error('=2+2\\27[2J')");
    let run = sandbox.run("arena 3x3 alice/bot.lua bob/bot.lua '=1+1,\"x\".lua' --against random:name=@r --games 2 --csv grades.csv").succeeds();
    assert!(!run.stdout.contains('\x1b'));
    let rows = grades(&sandbox);
    assert_eq!(rows.keys().collect::<Vec<_>>(), ["'=1+1,\"x\"", "alice/bot", "bob/bot"]);
    assert_eq!(rows["alice/bot"]["'@r"], rows["bob/bot"]["'@r"]);
    assert!(
        rows.values()
            .flat_map(Row::values)
            .all(|cell| !cell.starts_with('=') && !cell.contains('\x1b'))
    );
}

#[test]
fn a_busy_machine_makes_nobody_forfeit() {
    let sandbox = Sandbox::new();
    // Its first move takes half its time, which with this many jobs is far past it on the wall clock.
    let half = "local until_left = 0.1 return { choose = function(game)
      while game:time_left() > until_left do end
      until_left = 1
      return game:moves()[1]
    end }";
    sandbox.write("half.lua", half);
    let jobs = (8 * std::thread::available_parallelism().unwrap().get()).min(64);
    let standings = sandbox.json(&format!(
        "arena 3x3 half.lua --against random --games {jobs} --jobs {jobs} --time 0.2"
    ));
    assert_eq!(player(&standings, "half")["forfeits"], 0);
}

#[test]
fn a_fault_in_the_rules_is_nobodys_forfeit() {
    let sandbox = Sandbox::new();
    sandbox.write("faulty.lua", FAULTY_RULES);
    sandbox.write("faulty.toml", "rules = 'faulty.lua'");
    let run = sandbox
        .run("arena faulty.toml random random --games 40 --seed 1 --out g.jsonl --json")
        .exits(1)
        .complains(&["no result", "unlucky"]);
    let (standings, recorded) = (&run.json_lines()[0], games(&sandbox, "g.jsonl").len());
    assert!((1..40).contains(&recorded));
    assert_eq!(
        (&standings["games"], &standings["missing_games"]),
        (&recorded.into(), &(40 - recorded).into())
    );
    assert_eq!(player(standings, "random")["forfeits"], 0);
}

#[test]
fn a_script_that_loops_at_load_forfeits_every_game_for_one_reason() {
    let sandbox = Sandbox::new();
    sandbox.write("stuck.lua", "while true do end");
    let standings = sandbox.json("arena 3x3 stuck.lua --against random --games 20");
    assert_eq!(standings["players"][0]["reasons"][0]["count"], 20);
}

#[test]
fn where_seats_share_a_win_even_is_more_than_a_share() {
    let flags = "--set players=3 --set misere=true --set line=2 --games 30";
    Sandbox::new().run(&format!("arena 4x4 random {flags}")).succeeds().prints(&["even is 66.7%"]);
}
