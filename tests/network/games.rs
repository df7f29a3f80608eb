//! Games in which nothing goes wrong.

use serde_json::json;

use crate::socket::Socket;
use crate::support::live::Live;
use crate::support::{REPOSITORY, Sandbox, assert_has};
use crate::{Host, command, join, join_last, play, play_in_turn};

#[test]
fn a_game_is_played_watched_saved_and_played_again_with_the_seats_swapped() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Hal").succeeds();
    let mut host = Host::start(&sandbox, "3x3 -p @Hal --record games.jsonl");
    let watcher = join(host.watch(), "");
    let mut guest = join_last(&host, 2);
    play_in_turn(&mut [&mut host.program, &mut guest], "0,0 1,0 0,1 1,1 0,2");
    let ended = host.program.event("ended");
    assert_eq!(ended["winners"], json!([1]));
    assert_eq!([guest.event("ended"), watcher.event("ended")], [ended.clone(), ended.clone()]);
    let late = join(host.watch(), "");
    assert_eq!(late.event("started")["moves"], json!(["0,0", "1,0", "0,1", "1,1", "0,2"]));
    assert_eq!(late.event("ended"), ended);

    guest.send(&command("restart"));
    assert_eq!(host.program.event("offered")["offer"], "restart");
    host.program.send(&command("restart"));
    assert_eq!(guest.event("joined")["seat"], 1);
    assert_eq!(guest.event("started")["players"], json!(["Ada", "Hal"]));
    host.program.send(&command("quit"));
    assert_eq!(host.program.finish().0, Some(0));
    assert_eq!(sandbox.json("replay")["players"], json!(["Hal", "Ada"]));
    assert_eq!(sandbox.json("profiles")[0]["games"], 1);
    assert_eq!(sandbox.json("report games.jsonl")["games"], 1);
}

#[test]
fn a_guest_sees_every_variant_as_the_host_does_without_its_rules() {
    let sandbox = Sandbox::new();
    let folders = ["config/variants", "tests/games", "tests/browser"];
    let files = folders.map(|it| std::fs::read_dir(format!("{REPOSITORY}/{it}")).unwrap());
    let files = files.into_iter().flatten().map(|file| file.unwrap().path());
    for file in files.filter(|file| file.extension().unwrap() == "toml") {
        let arguments = format!("'{}' -p remote -p random --seed 1 --no-save", file.display());
        let host = Host::start(&sandbox, &arguments);
        let mut guest = join(host.seat(1), "Ada");
        assert_eq!(guest.event("started"), host.program.event("started"), "{file:?}");
        for _ in 0..8 {
            let [seen, real] = [&guest, &host.program].map(|it| it.expect(r#""position":"#));
            assert_eq!(seen, real, "{file:?}");
            let event: serde_json::Value =
                serde_json::from_str(seen.lines().last().unwrap()).unwrap();
            let Some(last) = event["position"]["legal"].as_array().unwrap().last() else { break };
            if event["seat"] == 1 {
                guest.send(&play(last.as_str().unwrap()));
            }
        }
    }
}

#[test]
fn seats_are_any_mix_and_the_game_waits_for_them_all() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "4d -p remote -p human -p random -p remote");
    let mut first = join(host.seat(1), "Ada");
    first.send(&play("1,1,1,1"));
    assert_has(&first.event("rejected").to_string(), &["a seat is still free"]);
    let mut last = join(host.seat(4), "  Ada ");
    assert_eq!(first.event("started")["players"], json!(["Ada", "human", "random", "Ada 2"]));
    first.send(&play("1,1,1,1"));
    host.program.send(&play("2,1,1,1"));
    last.expect(r#""event":"turn","seat":4"#);
    last.send(&command("draw"));
    assert_has(&last.event("rejected").to_string(), &["a bot does not agree"]);
    last.send(&command("undo"));
    assert_has(&last.event("rejected").to_string(), &["no move of yours"]);
    first.send(&command("undo"));
    assert_eq!(last.event("offered")["waiting"], json!([2, 4]));
    last.send(&command("undo"));
    assert_eq!(last.event("offered")["waiting"], json!([2]));
    host.program.send(&command("undo"));
    assert_eq!(last.event("undone")["count"], 3);
}

#[test]
fn a_bot_alone_leaves_its_opponents_seat_to_a_friend() {
    let sandbox = Sandbox::new();
    let host = Host::start(&sandbox, "3x3 -p random");
    assert_eq!(join(host.seat(2), "Ada").event("started")["players"], json!(["random", "Ada"]));
}

#[test]
fn an_offer_needs_the_other_player_and_lapses_when_they_move() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3");
    let mut guest = join_last(&host, 2);
    play_in_turn(&mut [&mut host.program, &mut guest], "0,0 1,1");
    guest.send(&command("undo"));
    guest.send(&command("undo"));
    assert_has(&guest.event("rejected").to_string(), &["not yet answered"]);
    host.program.send(&command("decline"));
    assert_eq!(guest.event("declined")["seat"], 1);
    guest.send(&command("draw"));
    host.program.expect(r#""offer":"draw""#);
    host.program.send(&play("2,2"));
    guest.event("declined");
    host.program.send(&command("draw"));
    assert_eq!(guest.event("offered")["seat"], 1);
    guest.send(&command("draw"));
    let ended = guest.event("ended");
    assert_eq!(json!([ended["reason"], ended["winners"]]), json!(["agreed", []]));
    host.program.finish();
    sandbox.run("replay").succeeds().prints(&["by agreement"]);
}

#[test]
fn the_plain_game_hosts_and_joins() {
    let sandbox = Sandbox::new();
    let arguments = "host 3x3 --ui plain --listen 127.0.0.1:0 -p human:name=Hal --clock 5+0";
    let mut host = Live::start(&sandbox, arguments);
    let link = host.expect("Seat 2:").split_whitespace().last().unwrap().to_owned();
    let mut guest = Live::start(&sandbox, &format!("join {link} --ui plain --name Ada"));
    ["0,0", "0,1", "0,2"].into_iter().for_each(|name| host.send(name));
    ["0,0", "1,0", "1,1"].into_iter().for_each(|name| guest.send(name));
    let wanted = ["Hal (X) and Ada (O)", "already taken", "Clocks: Hal (X) "];
    assert_has(&guest.expect("Hal (X) wins"), &wanted);
    assert!(!host.expect("Hal (X) wins").contains("already taken"));
    assert_eq!([guest.finish().0, host.finish().0], [Some(0); 2]);
}

#[test]
fn a_client_written_against_the_first_protocol_still_plays() {
    let sandbox = Sandbox::new();
    let host = Host::start(&sandbox, "3x3 -p remote -p random --clock 1+0");
    let mut client = Socket::open(&format!("{}?name=Zo%C3%AB", host.seat(1)));
    assert_eq!(client.event("joined")["seat"], 1);
    let started = client.event("started");
    assert_eq!(started["clock"], json!({"seconds": 60.0, "increment": 0.0}));
    assert_eq!(
        started["seats"][0],
        json!({"player": 1, "name": "Zoë", "bot": false, "symbol": "X", "presence": "here"})
    );
    assert_eq!(
        started["game"]["notation"],
        json!({"style": "row-col", "size": [3, 3], "marks": ["X", "O"], "marks_fall": false})
    );
    let turn = client.event("turn");
    client.send(&json!({"command": "move", "move": "1,1", "turn": turn["id"]}).to_string());
    assert_eq!(client.event("moved"), json!({"event": "moved", "seat": 1, "move": "1,1"}));
    client.send(&command("ping"));
    client.event("pong");
}

#[test]
fn mistakes_are_explained() {
    let sandbox = Sandbox::new();
    let host = Host::start(&sandbox, "3x3 --no-save");
    let address = crate::parts(host.watch()).0;
    for (arguments, advice) in [
        ("play -p remote", "noughts host"),
        ("play --ui web --listen 0.0.0.0:0", "loopback"),
        ("play --listen 127.0.0.1:0", "--ui web"),
        ("host --ui web", "is for `play`"),
        ("host --listen 4380", "127.0.0.1"),
        ("host --url example.org", "whole address"),
        ("host --resume", "no unfinished hosted game"),
        ("join example", "not a link"),
        (&format!("join http://{address}/wrong"), "no game has this link"),
    ] {
        sandbox.run(arguments).exits(2).complains(&[advice]);
    }
    sandbox.run(&format!("host --listen {address}")).exits(2).complains(&[address, "port 0"]);
    let link = host.watch().to_owned();
    drop(host);
    sandbox.run(&format!("join {link}")).exits(1).complains(&["no game answers"]);
}
