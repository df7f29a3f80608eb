//! The library, as a program that embeds it uses it.

#[path = "../../examples/embed.rs"]
mod embed;

#[path = "../release/frozen/0.1-library/program.rs"]
mod first_release;

use std::time::Duration;

use noughts::sdk::{Manifest, Move, Plugin, Position, Search, Strategy};
use noughts::{
    Command, Engine, ErrorKind, Event, Listener, MatchBuilder, Publisher, Reason, Sender,
};

const FIRST: &str = "return { choose = function(game) return game:moves()[1] end }";

fn moves_of(game: MatchBuilder) -> Vec<String> {
    let mut moves = Vec::new();
    let note = |event: &Event, _: &Publisher| {
        if let Event::Moved { played, .. } = event {
            moves.push(played.name.clone());
        }
    };
    game.on_event(note).play_once().unwrap().unwrap();
    moves
}

#[test]
fn the_example_runs() {
    embed::main().unwrap();
}

#[test]
fn a_program_written_against_the_first_release_runs() {
    first_release::main().unwrap();
}

#[test]
fn a_seed_gives_the_same_game_as_in_the_program() {
    let engine = Engine::new();
    let game = engine.new_match(engine.variant("connect4").unwrap()).nodes(200).seed(7);
    let moves = moves_of(game.bot("monte-carlo").unwrap().bot("hard").unwrap());
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_noughts"));
    program.args("play connect4 -p monte-carlo -p hard --nodes 200 --seed 7 --json".split(' '));
    let home = tempfile::tempdir().unwrap();
    let output =
        String::from_utf8(program.env("NOUGHTS_HOME", home.path()).output().unwrap().stdout)
            .unwrap();
    let events =
        output.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let theirs: Vec<_> =
        events.filter_map(|event| Some(event["move"].as_str()?.to_owned())).collect();
    assert_eq!(moves, theirs);
}

#[test]
fn variants_come_from_names_toml_and_lua() {
    let engine = Engine::new();
    let variants = [
        engine.variant_with("3x3", &["size=4x3"], None),
        engine.toml_variant(
            "mine",
            "\u{feff}rules = 'grid'\r\n[options]\r\nsize = [4, 3]\r\nline = 3",
        ),
        engine.lua_variant(
            "mine",
            &include_str!("../../benches/lua/plain_rules.lua").replace("{ 3, 3 }", "{ 4, 3 }"),
            2,
        ),
    ];
    for variant in variants {
        let game = engine.new_match(variant.unwrap()).lua_bot("a", FIRST).lua_bot("b", FIRST);
        assert_eq!(moves_of(game).len(), 9);
    }
}

struct Last;

impl Strategy for Last {
    fn choose(&mut self, position: &mut Position, _: &Search) -> noughts::sdk::Result<Move> {
        Ok(*position.moves()?.last().unwrap())
    }
}

#[test]
fn a_strategy_in_rust_plays_by_name() {
    let plugin = Plugin::strategy(Manifest::new("last", ""), |_| Ok(Last));
    let engine = Engine::builder().plugin(plugin).build().unwrap();
    let game = engine.new_match(engine.variant("3x3").unwrap()).opening(["2,2"]).unwrap();
    assert_eq!(moves_of(game.bot("last").unwrap().bot("last").unwrap())[..2], ["2,1", "2,0"]);
}

#[test]
fn a_bad_script_forfeits_in_this_process() {
    let engine = Engine::new();
    for (script, why) in [
        ("return {{", "bad.lua:1"),
        ("return { choose = function() while true do end end }", "time"),
    ] {
        let game = engine.new_match(engine.variant("3x3").unwrap()).time(Duration::from_millis(20));
        let result =
            game.lua_bot("bad", script).bot("random").unwrap().play_once().unwrap().unwrap();
        assert!(
            matches!(&result.reason, Reason::Forfeit { seat: 0, detail } if detail.contains(why)),
            "{result:?}"
        );
    }
}

#[test]
fn errors_say_whose_fault_they_are() {
    let engine = Engine::new();
    let game = || engine.new_match(engine.variant("3x3").unwrap());
    assert_eq!(engine.variant("3y3").err().unwrap().kind, ErrorKind::BadInput);
    assert_eq!(game().bot("nobody").err().unwrap().kind, ErrorKind::BadInput);
    assert_eq!(game().human("alone").play_once().unwrap_err().kind, ErrorKind::BadInput);
    assert_eq!(engine.lua_variant("bad", "error('no')", 2).err().unwrap().kind, ErrorKind::Rules);
}

#[test]
fn a_player_cannot_speak_for_the_host() {
    let engine = Engine::new();
    let game = engine.new_match(engine.variant("3x3").unwrap()).human("Ada").human("Bob");
    let bob = game.publisher().on_behalf_of(Sender::Player(1));
    bob.on_behalf_of(Sender::Host).command(Command::Quit);
    bob.on_behalf_of(Sender::Player(0)).command(Command::Move("1,1".into()));
    bob.command(Command::Resign);
    let mut refused = Vec::new();
    let note = |event: &Event, _: &Publisher| {
        if let Event::Rejected { sender, .. } = event {
            refused.push(*sender);
        }
    };
    assert_eq!(
        game.on_event(note).play_once().unwrap().unwrap().reason,
        Reason::Resigned { seat: 1 }
    );
    assert_eq!(refused, [Sender::Player(1); 2]);
}

struct Panicking;

impl Listener for Panicking {
    fn event(&mut self, _: &Event, _: &Publisher) {
        panic!("on purpose");
    }
}

#[test]
fn a_background_listener_that_panics_stops_the_match() {
    let engine = Engine::new();
    let game = engine.new_match(engine.variant("3x3").unwrap()).human("Ada").human("Bob");
    assert!(
        game.background_listener(Panicking)
            .unwrap()
            .run()
            .unwrap_err()
            .message
            .contains("panicked")
    );
}
