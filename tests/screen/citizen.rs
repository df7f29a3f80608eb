//! The terminal is left as it was found, and gets only what it can show.

use rustix::process::Signal;

use crate::pty::{Launch, Session};
use crate::support::Sandbox;
use crate::{TWO_PEOPLE, game};

#[test]
fn every_way_out_restores_the_terminal_and_keeps_the_game() {
    let ways: [fn(&mut Session) -> &mut Session; 5] = [
        |session| session.press("q"),
        |session| session.press("\x03"),
        |session| session.signal(Signal::TERM),
        |session| session.signal(Signal::INT),
        |session| session.signal(Signal::HUP),
    ];
    for leave in ways {
        let sandbox = Sandbox::new();
        let mut session = game(&sandbox, "3x3", "");
        assert!(session.press("0,2\r").sees("1. X 0,2").screen().alternate_screen());
        leave(&mut session).ends(0).is_restored();
        Session::open(&sandbox, "play --resume").sees("1. X 0,2");
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_game_is_continued() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "0,2");
    let before = session.text();
    session.press("\x1a").is_restored().until_stopped();
    assert_eq!(session.signal(Signal::CONT).sees(" quit").text(), before);
    session.press("\r").sees("2. O 1,1").press("q").ends(0).is_restored();
}

#[test]
fn an_error_can_be_read_afterwards() {
    let sandbox = Sandbox::new();
    let mut session = Launch::new(&sandbox, "play -p missing.lua").start();
    session.ends(2).is_restored().sees("missing.lua");

    sandbox.write("bad.toml", "rules = 'bad.lua'");
    sandbox.write(
        "bad.lua",
        "return { summary = 'Bad.', size = { 3, 3 },
          moves = function(state) return state:free_cells() end,
          play = function(state, move) if move.to == 5 then error('snapped') end state:place(move.to) end,
          outcome = function(state) if #state:free_cells() == 0 then return {} end end }",
    );
    game(&sandbox, "bad.toml", "").press("\r").ends(1).is_restored().sees("snapped");
}

#[test]
fn a_dumb_terminal_gets_the_plain_game() {
    let sandbox = Sandbox::new();
    let mut session = Launch::new(&sandbox, "play").env("TERM", "dumb").start();
    session.sees("your move: ").press("quit\r").ends(0);
    assert!(!session.stream().contains('\x1b'));
}

#[test]
fn a_locale_that_is_not_utf8_gets_ascii() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add 小明 --symbol 星").succeeds();
    for variant in ["3x3", "4d", "ultimate", "connect4"] {
        let arguments = format!("play {variant} -p @小明 -p human");
        let mut session = Launch::new(&sandbox, &arguments).env("LC_ALL", "C").start();
        session.sees(" quit").press("\r").sees("1. X ").press("j\r").sees("2. O ");
        session.press("?").sees("Back to the game");
        assert!(session.stream().is_ascii(), "{}", session.text());
    }
}

#[test]
fn wide_names_and_symbols_keep_the_columns_straight() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add 小明小明小明小明小明小明 --symbol 星").succeeds();
    let mut session = Session::open(&sandbox, "play gomoku -p @小明小明小明小明小明小明 -p human");
    let (x, y) = *session.places("·").last().unwrap();
    session.press("a1\r").sees("[星").sees("星 小明小明");
    assert_eq!(session.screen().cell(y, x).unwrap().contents(), "·");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "odd.toml",
        "title = \"T\\u001b]0;title\\u0007\"\nrules = 'grid'\n[options]\nsize = [3, 3]",
    );
    sandbox.write(
        "bot.lua",
        "return { choose = function(game) print('\\27[31mred\\7') return game:moves()[1] end }",
    );
    let mut session = Session::open(&sandbox, "play odd.toml -p 'bot.lua:name=a\x1b[5mb' -p human");
    session.sees("mred").press("v").sees("Messages").press("q").ends(0).is_restored();
    let stream = session.stream();
    assert!(["\x07", "\x1b]0", "\x1b[31m", "\x1b[5m"].iter().all(|raw| !stream.contains(raw)));
}

#[test]
fn the_shade_suits_the_background() {
    let sandbox = Sandbox::new();
    for (colours, shade) in [("15;0", "48;5;237"), ("0;15", "48;5;254")] {
        let launch = Launch::new(&sandbox, &format!("play 4d {TWO_PEOPLE}"));
        let mut session = launch.env("COLORFGBG", colours).start();
        assert!(session.sees("Tab lines").stream().contains(shade));
    }
}

#[test]
fn a_terminal_that_says_it_is_light_gets_the_light_shade() {
    let sandbox = Sandbox::new();
    for end in ["\x07", "\x1b\\"] {
        let mut session = game(&sandbox, "4d", "");
        assert!(session.stream().contains("\x1b]11;?"));
        session.press(&format!("l\x1b]11;rgb:FFFF/fdfd/e3e3{end}\r")).sees("1. X 2,2,3,2");
        assert!(session.sees("Tab lines").stream().contains("48;5;254"));
    }
}

#[test]
fn a_lost_terminal_ends_the_program() {
    let sandbox = Sandbox::new();
    for (arguments, controlling) in [("play", true), ("play", false), ("", true), ("", false)] {
        assert_eq!(Launch::new(&sandbox, arguments).hang_up(controlling), 0);
    }
}

#[test]
fn rules_that_crash_leave_the_terminal_as_it_was() {
    let (sandbox, root) = (Sandbox::new(), crate::support::REPOSITORY);
    let sample = std::fs::read_to_string(format!("{root}/plugins/c/rules.c")).unwrap();
    let (head, play) = sample.split_once("static bool play(").unwrap();
    let play = play.replacen('{', "{ *(volatile int *)0 = 0;", 1);
    sandbox.write("rules.c", format!("{head}static bool play({play}"));
    sandbox.write("v.toml", "rules = 'sample'");
    let build = format!("cc -shared -fPIC -I'{root}/engine/sdk/include' -o rules.so rules.c");
    sandbox.shell(&build).succeeds();
    let mut session = Session::open(&sandbox, "play v.toml -p human -p human --plugin rules.so");
    session.press("\r").sees("noughts crashed").is_restored().sees("rules.so");
}
