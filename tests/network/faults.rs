//! Connections and processes fail, and the game does not.

use std::time::Duration;

use serde_json::json;

use crate::proxy::{Mode, Proxy};
use crate::socket::Socket;
use crate::support::live::until;
use crate::support::{Sandbox, assert_has};
use crate::{Host, command, join, join_last, play, play_in_turn};

const AWAY: &str = r#""presence":"away""#;

#[test]
fn a_game_through_delays_and_a_cut_after_every_move_has_each_move_once() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3");
    let proxy = Proxy::to(host.seat(2));
    let (mut guest, moves) = (join(&proxy.link, "Ada"), ["1,1", "0,0", "2,2", "0,2", "0,1", "2,1"]);
    guest.event("turn");
    for (index, name) in moves.into_iter().enumerate() {
        [&mut host.program, &mut guest][index % 2].send(&play(name));
        assert_eq!(host.program.event("moved")["move"], name);
        proxy.set(Mode::Cut);
        guest.event("offline");
        proxy.set(Mode::Delayed(Duration::from_millis(5)));
        assert_eq!(guest.event("started")["moves"], json!(moves[..=index]));
        guest.event("turn");
    }
}

#[test]
fn a_stall_is_noticed_at_both_ends_and_what_was_sent_into_it_is_never_played() {
    let sandbox = Sandbox::new();
    let host = Host::start(&sandbox, "3x3 -p remote -p human");
    let proxy = Proxy::to(host.seat(1));
    let mut guest = join(&proxy.link, "Ada");
    guest.event("turn");
    proxy.set(Mode::Stalled);
    guest.send(&play("0,0"));
    host.program.expect(AWAY);
    guest.event("offline");
    guest.send(&play("0,1"));
    assert_has(&guest.event("rejected").to_string(), &["offline"]);
    proxy.set(Mode::Open);
    assert_eq!(guest.event("turn")["position"]["marks"], json!({}));
    guest.send(&play("2,2"));
    assert_eq!(host.program.event("moved")["move"], "2,2");
}

#[test]
fn a_move_for_an_earlier_turn_is_refused() {
    let sandbox = Sandbox::new();
    let host = Host::start(&sandbox, "gomoku -p remote -p random --seed 1");
    let mut client = Socket::open(host.seat(1));
    let first = client.event("turn")["id"].clone();
    let mv = |name| json!({"command": "move", "move": name, "turn": first}).to_string();
    client.send(&mv("a1"));
    while client.event("turn")["seat"] != 1 {}
    client.send(&mv("a2"));
    assert_has(&client.event("rejected").to_string(), &["earlier turn"]);
}

#[test]
fn a_killed_guest_takes_the_seat_again_and_a_newer_client_replaces_an_older() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3");
    let mut guest = join_last(&host, 2);
    play_in_turn(&mut [&mut host.program, &mut guest], "1,1");
    drop(guest);
    host.program.expect(AWAY);
    host.program.send(&command("claim"));
    assert_has(&host.program.event("rejected").to_string(), &["away for 60 s"]);
    let older = join(host.seat(2), "Someone else");
    assert_eq!(older.event("started")["players"][1], "Ada");
    let mut newer = join_last(&host, 2);
    older.expect("opened somewhere else");
    assert_eq!(older.finish().0, Some(1));
    play_in_turn(&mut [&mut newer, &mut host.program], "0,0");
}

#[test]
fn after_the_stated_wait_the_game_can_be_claimed() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3 --claim-after 0.1");
    drop(join_last(&host, 2));
    host.program.expect(r#""presence":"gone""#);
    host.program.send(&command("claim"));
    let ended = host.program.event("ended");
    assert_eq!(
        json!([ended["reason"], ended["seat"], ended["winners"]]),
        json!(["abandoned", 2, [1]])
    );
}

#[test]
fn a_killed_host_resumes_under_the_same_links_with_its_clocks() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3 --clock 10+30");
    let (mut guest, links) = (join_last(&host, 2), host.links.clone());
    play_in_turn(&mut [&mut host.program, &mut guest], "1,1 0,0 2,2");
    let database = rusqlite::Connection::open(sandbox.path().join("home/noughts.db")).unwrap();
    let saved = "SELECT count(*) FROM unfinished WHERE game LIKE '%2,2%'";
    until(|| database.query_row(saved, [], |row| row.get(0)) == Ok(1));
    drop(host);
    guest.event("offline");
    sandbox.run("play --resume").exits(2).complains(&["noughts host --resume"]);

    let mut host = Host::start(&sandbox, "--resume");
    assert_eq!(host.links, links);
    assert_eq!(guest.event("started")["moves"], json!(["1,1", "0,0", "2,2"]));
    let clocks: [f64; 2] = serde_json::from_value(guest.event("turn")["clocks"].clone()).unwrap();
    assert!(clocks[0] > 630.0 && clocks[0] <= 660.0 && clocks[1] > 600.0 && clocks[1] <= 630.0);
    play_in_turn(&mut [&mut guest, &mut host.program], "0,2");
}

#[test]
fn a_watcher_that_never_reads_is_dropped_and_play_goes_on() {
    let sandbox = Sandbox::new();
    // Each turn lists every free cell, which soon fills any buffer on the way.
    let host = Host::start(
        &sandbox,
        "gomoku --set size=70x70 --set line=60 -p remote -p remote --no-save",
    );
    let mut watcher = Socket::open(host.watch());
    let mut players = [1, 2].map(|seat| Socket::open(host.seat(seat)));
    for index in 0..200 {
        players.iter_mut().for_each(|player| drop(player.event("turn")));
        players[index % 2].send(&play(&format!("{},{}", index % 70 + 1, index / 70 + 1)));
    }
    // Its pings keep it from being taken for silent.
    let ping = || tokio_tungstenite::tungstenite::Message::text(command("ping"));
    let began = std::time::Instant::now();
    while watcher.0.send(ping()).is_ok() {
        assert!(began.elapsed() < crate::support::live::TIMEOUT, "it was never dropped");
        for player in &mut players {
            player.send(&command("ping"));
            player.event("pong");
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    players[0].send(&play("9,9"));
    assert_eq!(players[1].event("moved")["move"], "9,9");
}
