//! Keys and colours from the user's settings.

use crate::game;
use crate::pty::Launch;
use crate::support::{REPOSITORY, Sandbox};

#[test]
fn the_example_in_the_manual_changes_keys_and_colours() {
    let manual = std::fs::read_to_string(format!("{REPOSITORY}/docs/playing.md")).unwrap();
    let example = manual.split("```toml\n").nth(1).and_then(|rest| rest.split("```").next());
    let sandbox = Sandbox::new();
    sandbox.write("home/noughts.toml", example.unwrap());
    let mut session = game(&sandbox, "4x4", "0,0 3,3");
    let (x, y) = session.places("X human")[0];
    assert_eq!(session.screen().cell(y, x).unwrap().fgcolor(), vt100::Color::Rgb(255, 135, 0));
    session.sees("z undo").press("z").sees("Took back 1 move.");
    session.press("d").sees("cursor 1,2").press("\x11").ends(0);
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    let mistakes = [
        ("[keys]\nundo = 'hyper-u'", "`hyper-u` is not a key"),
        ("[keys]\nundo = 't'", "`t` is a key of both undo and hint"),
        ("[keys]\nundo = 'ctrl-c'", "is reserved for the terminal"),
        ("[colours]\naccent = 'bleu'", "`bleu` is not a colour"),
        ("[screen]\ncountdown = -1", "0 for no countdown"),
    ];
    for (settings, complaint) in mistakes {
        let sandbox = Sandbox::new();
        sandbox.write("home/noughts.toml", settings);
        let mut session = Launch::new(&sandbox, "play").size(400, 24).start();
        session.ends(2).is_restored().sees("noughts.toml:2").sees(complaint);
    }
}
