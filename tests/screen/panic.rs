//! No input makes the program panic, so this test runs itself in the terminal, with a menu that does.

use noughts_ui::menu::{Entry, Model, VariantEntry};
use noughts_ui::tui;
use serde_json::{from_value, json};

use crate::pty::Launch;
use crate::support::Sandbox;

struct Broken;

impl Model for Broken {
    fn ladder(&self, _: &Entry, _: &str) -> (Vec<Entry>, Option<Entry>) {
        Default::default()
    }

    fn remembered(&self, _: Option<&Entry>) -> Option<noughts_ui::menu::Remembered> {
        None
    }

    fn profiles(&self) -> Vec<Entry> {
        Vec::new()
    }

    fn variants(&self) -> Vec<VariantEntry> {
        panic!("the list fell apart")
    }

    fn bots(&self) -> Vec<Entry> {
        Vec::new()
    }

    fn unfinished(&self) -> Option<String> {
        None
    }

    fn warning(&self) -> Option<String> {
        None
    }

    fn check_nickname(&self, _: &str) -> Result<(), String> {
        Err("there is no store".to_owned())
    }

    fn create_profile(&mut self, _: &str, _: &str) -> Result<Entry, String> {
        Err("there is no store".to_owned())
    }
}

pub fn config() -> tui::Config {
    let screen = json!({
        "countdown": 0, "mouse": true, "light_lines": true, "pieces": true, "ascii": false, "background": "dark"
    });
    let colours = json!({
        "players": [], "accent": "1", "faint": "2", "warning": "3", "shade_dark": "4", "shade_light": "5",
        "won": "6", "drawn": "7", "lost": "8"
    });
    tui::Config {
        screen: from_value(screen).unwrap(),
        keys: from_value(json!({"down": "Down", "play": "Enter", "quit": "q"})).unwrap(),
        colours: from_value(colours).unwrap(),
    }
}

#[test]
fn a_panic_restores_the_terminal_and_can_be_read() {
    if std::env::var_os("IN_TERMINAL").is_some() {
        tui::menu(&mut Broken, &config()).unwrap();
        return;
    }
    let (sandbox, this) = (Sandbox::new(), std::env::current_exe().unwrap());
    let launch = Launch::program(&this, &sandbox, "a_panic_restores --nocapture");
    let mut session = launch.env("IN_TERMINAL", "1").start();
    session.sees("Who is playing?").press("\r").ends(101).is_restored().sees("the list fell apart");
}
