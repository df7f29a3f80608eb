//! Hosting, joining and clocks on the full screen.

use crate::pty::{Launch, Session};
use crate::support::Sandbox;

const HOST: &str = "host 3x3 --listen 127.0.0.1:0";

fn link(host: &mut Session) -> String {
    let text = host.sees("Waiting for seat 2").text();
    text.split_once("Seat 2:").unwrap().1.split_whitespace().next().unwrap().to_owned()
}

#[test]
fn two_screens_play_offer_and_claim() {
    let sandbox = Sandbox::new();
    let launch = Launch::new(&sandbox, &format!("{HOST} --clock 5+0 --claim-after 0.2"));
    let mut host = launch.env("USER", "hal").start();
    let mut guest = Session::open(&sandbox, &format!("join {} --name Ada", link(&mut host)));
    host.sees("O Ada").press("\r");
    guest.sees("1. X 1,1").sees("X hal").sees("4:5");
    host.press("u");
    guest.sees("hal (X) asks to take back a move").press("u").loses("1. X 1,1").press("d");
    host.sees("Ada (O) offers a draw").press("d").sees("by agreement");
    guest.sees("by agreement").press("\r");
    host.sees("offers a new game").press("\r");
    guest.sees("X Ada");
    drop(guest);
    host.sees("claim the win").press("c").sees("Ada (X) has left the game");
    host.press("q").ends(0).is_restored();
}

#[test]
fn a_qr_code_is_shown_only_where_it_fits() {
    let sandbox = Sandbox::new();
    for (rows, fits) in [(24, true), (12, false)] {
        let mut host = Launch::new(&sandbox, HOST).size(80, rows).start();
        link(&mut host);
        assert_eq!(host.text().contains("█▀▀▀▀▀█"), fits);
    }
}

#[test]
fn the_menu_joins_and_a_guest_says_when_it_is_offline() {
    let sandbox = Sandbox::new();
    let mut host = Launch::new(&sandbox, HOST).start();
    let (link, mut guest) = (link(&mut host), Session::open(&sandbox, ""));
    guest.click_on("Join").sees("Your name").press(&format!("\x1b[200~{link}\x1b[201~\r"));
    guest.press("Ada\r").sees("O Ada");
    drop(host);
    guest.sees("You are offline").press("q").ends(0).is_restored();
}

#[test]
fn the_menu_hosts() {
    let sandbox = Sandbox::new();
    let mut host = Session::open(&sandbox, "");
    host.press("\r").sees("Which game?").press("\r").sees("Against whom?").press(crate::pty::END);
    let link = link(host.sees("who gets a link").press("\r"));
    let (_, port_and_token) = link.rsplit_once(':').unwrap();
    let mut guest = Session::open(&sandbox, &format!("join http://127.0.0.1:{port_and_token}"));
    host.sees("O guest").press("\r");
    guest.sees("1. X 1,1");
}

#[test]
fn the_flag_falls_while_nobody_presses_a_key() {
    let sandbox = Sandbox::new();
    Session::open(&sandbox, "play --clock 0.01+0").sees("human (X) ran out of time");
}

#[test]
fn settings_that_already_use_the_keys_for_a_draw_and_a_claim_still_work() {
    let sandbox = Sandbox::new();
    sandbox.write("home/noughts.toml", "[keys]\nright = 'd'\ndown = 'c'");
    crate::game(&sandbox, "3x3", "").press("dc\r").sees("1. X 2,2");
}
