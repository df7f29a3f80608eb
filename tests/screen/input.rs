//! Input that is not a key: the terminal's reply about its colour, and pasted text.

use std::time::Duration;

use crate::pty::{Launch, Session};
use crate::support::Sandbox;
use crate::{TWO_PEOPLE, game};

const LIGHT_SHADE: &str = "48;5;254";

fn paste(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

#[test]
fn a_reply_that_is_split_at_any_byte_is_not_taken_for_keys() {
    let (sandbox, reply) = (Sandbox::new(), "\x1b]11;rgb:ffff/fdfd/e3e3\x1b\\");
    for split in [1, 2, 3, 5, 12, reply.len() - 2, reply.len() - 1] {
        let mut session = game(&sandbox, "4d", "");
        session.press(&format!("l{}", &reply[..split]));
        // The longer pause is past the time for which a key is held back.
        std::thread::sleep(Duration::from_millis(if split % 2 == 0 { 400 } else { 50 }));
        session.press(&reply[split..]).press("\r").sees("1. X 2,2,3,2");
        assert!(session.sees("Tab lines").stream().contains(LIGHT_SHADE), "{split}");
    }
}

#[test]
fn a_reply_that_comes_a_byte_at_a_time_is_understood() {
    let sandbox = Sandbox::new();
    for (colour, is_light) in [("ffff/ffff/ffff", true), ("1c/1c/1c", false)] {
        let mut session = game(&sandbox, "4d", "");
        for byte in format!("\x1b]11;rgb:{colour}\x07").chars() {
            session.press(&byte.to_string());
            std::thread::sleep(Duration::from_millis(10));
        }
        session.press("l\r").sees("1. X 2,2,3,2");
        assert_eq!(session.sees("Tab lines").stream().contains(LIGHT_SHADE), is_light);
    }
}

#[test]
fn a_terminal_that_never_replies_loses_no_key() {
    let sandbox = Sandbox::new();
    let mut session = Launch::new(&sandbox, &format!("play 3x3 {TWO_PEOPLE}")).start();
    session.press("0,2\r").sees("1. X 0,2");
    session.press("?").sees("Back to the game").press("\x1b").loses("Back to the game");
    session.press("1,1\r").sees("2. O 1,1");
}

#[test]
fn a_paste_goes_into_the_move_and_triggers_nothing() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "0,0");
    assert!(session.screen().bracketed_paste());
    session.press(&paste("quit\rry\x03\x1a")).sees("quit ry").press(&"\x7f".repeat(7));
    session.press(&paste(" 2,1\n")).sees("2,1");
    assert!(!session.text().contains("2. O"));
    session.press("\r").sees("2. O 2,1").press("q").ends(0).is_restored();
    assert!(!session.screen().bracketed_paste());
}

#[test]
fn a_paste_goes_into_the_menus_field_and_chooses_nothing() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox, "");
    session.press(&paste("1\r\rq")).click_on("Make a new profile").sees("Nickname:");
    session.press(&paste("Zoë\tQ\r\n")).sees("Nickname: Zoë Q_");
}
