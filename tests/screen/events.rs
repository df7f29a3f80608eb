//! The full screen needs only events. This test runs itself in the terminal, with no rules loaded,
//! and plays a stored game of `morris`, whose rules are a Lua script.

use noughts::{Command, Engine, Event, Sender};
use noughts_core::{Bus, Driver};

use crate::pty::{DOWN, Launch};
use crate::support::Sandbox;

const STORED: &str = include_str!("../release/frozen/0.1-library/events.jsonl");
const MOVES: [&str; 7] = ["1,1", "3,1", "2,1", "1,2", "3,3", "1,3", "2,1-2,2"];

fn stored() -> Vec<Event> {
    STORED.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Gives the stored events a turn at a time, as long as the screen sends the stored moves.
struct Recording(std::vec::IntoIter<Event>);

impl Driver for Recording {
    fn init(&mut self) -> Vec<Event> {
        self.0.by_ref().take(2).collect()
    }

    fn tick(&mut self, _: Sender, command: Command) -> Vec<Event> {
        let events = self.init();
        match (command, &events[0]) {
            (Command::Move(sent), Event::Moved { played, .. }) if sent == played.name => events,
            (Command::Quit, Event::Stopped { .. }) => events,
            other => panic!("not the stored game: {other:?}"),
        }
    }
}

#[test]
fn a_game_of_lua_rules_is_drawn_from_stored_events_alone() {
    if std::env::var_os("IN_TERMINAL").is_some() {
        let mut bus = Bus::default();
        noughts_ui::tui::plug(&mut bus, crate::panic::config(), false, &[]).unwrap();
        bus.run(Recording(stored().into_iter()), None).unwrap();
        return;
    }
    let (sandbox, this) = (Sandbox::new(), std::env::current_exe().unwrap());
    let launch = Launch::program(&this, &sandbox, "drawn_from_stored_events --nocapture");
    let mut session = launch.env("IN_TERMINAL", "1").start();
    session.sees("Three men's morris").sees("Ada (X), your move").sees("Marks to place: 3");
    for (number, name) in (1..).zip(MOVES) {
        // The slide is made at the cursor, from the legal moves that the events list.
        session.press(&(name.replace("-2,2", &format!("\r{DOWN}")) + "\r"));
        session.sees(&format!("{number}. {} {name}", ["O", "X"][number % 2]));
    }
    session.sees("Ada (X) wins with the line 1,1 2,2 3,3.").press("q").ends(0);
}

#[test]
fn a_live_game_gives_the_stored_events() {
    let (engine, mut events, mut moves) = (Engine::new(), Vec::new(), MOVES.iter());
    let game =
        engine.new_match(engine.variant("morris").unwrap()).human("Ada").human("Bob").seed(1);
    let play = |event: &Event, bus: &noughts::Publisher| {
        events.push(serde_json::to_string(event).unwrap());
        if let Event::Turn(_) = event {
            bus.command(Command::Move(moves.next().unwrap().to_string()));
        }
    };
    game.on_event(play).play_once().unwrap();
    let read_back: Vec<_> =
        stored().iter().map(|event| serde_json::to_string(event).unwrap()).collect();
    assert_eq!(events, read_back);
}
