//! Only the invited get in, and they can only play their seat.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::socket::Socket;
use crate::support::live::Live;
use crate::support::{REPOSITORY, Sandbox, assert_has};
use crate::{Host, command, join, join_last, parts, play, play_in_turn};

fn get(address: &str, path: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET /{path} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

#[test]
fn fetching_a_link_takes_no_seat_and_only_the_page_is_served() {
    let sandbox = Sandbox::new();
    sandbox.write("secret.js", "secret");
    let host = Host::start(&sandbox, "3x3");
    let (address, token) = parts(host.seat(2));
    let page = get(address, token);
    assert_has(&page, &["200 OK", "default-src 'self'", "frame-ancestors 'none'", "no-referrer"]);
    let files = std::fs::read_dir(format!("{REPOSITORY}/app/web/page")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let answers: Vec<_> =
        names.filter(|it| it != "index.html").map(|it| get(address, &it)).collect();
    answers.iter().for_each(|answer| assert_has(answer, &["200 OK"]));
    assert!(page.len() + answers.concat().len() < 150_000);
    for path in
        ["", "secret.js", "../secret.js", &token[1..], &format!("{token}x"), &token.to_lowercase()]
    {
        assert_has(&get(address, path), &["404 Not Found"]);
        assert_eq!(Socket::with_headers(&format!("http://{address}/{path}"), &[]).err(), Some(404));
    }
    assert_eq!(join(host.watch(), "").event("seats")["seats"][1]["presence"], "expected");
}

#[test]
fn tokens_differ_whatever_the_seed_and_are_in_no_log_record_or_event() {
    let sandbox = Sandbox::new();
    let mut program =
        sandbox.command("host 3x3 --seed 1 --json --listen 127.0.0.1:0 --record games.jsonl");
    program.env("RUST_LOG", "trace");
    let (mut host, other) =
        (Host::of(Live::of(program)), Host::start(&sandbox, "3x3 --seed 1 --no-save"));
    let tokens = [host.seat(2), host.watch(), other.seat(2)].map(|link| parts(link).1.to_owned());
    assert!(tokens[0].len() >= 22 && tokens[0] != tokens[1] && tokens[0] != tokens[2]);
    let mut guest = sandbox.command(&format!("join {} --json", host.seat(2)));
    guest.env("RUST_LOG", "trace");
    let (guest, watcher) = (Live::of(guest), Socket::open(host.watch()));
    let mut all = host.program.expect(r#""event":"turn""#);
    host.program.send(&command("resign"));
    all += &(guest.expect(r#""event":"ended""#)
        + &guest.finish().1
        + &host.program.finish().1
        + &watcher.rest());
    assert_has(&all, &["resigned", "INFO"]);
    all += &sandbox.shell("cat games.jsonl home/* | tr -cd '[:alnum:]'").stdout;
    tokens.iter().for_each(|token| assert!(!all.contains(token)));
}

#[test]
fn a_refusal_goes_to_its_sender_alone() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3");
    let (mut guest, mut watcher) = (Socket::open(host.seat(2)), Socket::open(host.watch()));
    let mut bystander = Socket::open(host.watch());
    for client in [&mut guest, &mut watcher, &mut bystander] {
        client.event("turn");
    }
    for line in ["resign", "restart", "undo", "draw", "decline", "claim"]
        .map(command)
        .into_iter()
        .chain([play("0,0")])
    {
        watcher.send(&line);
        assert_has(&watcher.text().unwrap(), &["rejected", "watching"]);
    }
    let new = json!({"command": "new", "variant": "4d", "opponent": "hard"}).to_string();
    for line in [play("0,0"), new, command("hint"), command("abort"), "[".repeat(4000)] {
        guest.send(&line);
        assert_has(&guest.text().unwrap(), &["rejected"]);
    }
    guest.send(&command("quit"));
    assert_eq!(guest.rest(), "");
    host.program.send(&play("1,1"));
    assert!(!host.program.expect("moved").contains("rejected"));
    host.program.send(&command("quit"));
    assert!(!bystander.rest().contains("rejected"));
}

#[test]
fn another_origin_is_refused() {
    let sandbox = Sandbox::new();
    let host = Host::start(&sandbox, "3x3");
    let own = format!("http://{}", parts(host.watch()).0);
    for (origin, refusal) in [
        (&*own, None),
        ("http://example.org", Some(403)),
        ("null", Some(403)),
        ("http://127.0.0.1:1", Some(403)),
    ] {
        assert_eq!(Socket::with_headers(host.watch(), &[("origin", origin)]).err(), refusal);
    }
}

#[test]
fn past_a_limit_the_sender_alone_is_dropped() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3");
    let mut guest = join_last(&host, 2);
    let (mut long, mut fast) = (Socket::open(host.watch()), Socket::open(host.watch()));
    long.send(&play(&"1".repeat(5000)));
    assert!(!long.rest().contains("rejected"));
    (0..5000).for_each(|_| fast.send(&command("ping")));
    assert!(fast.rest().matches("pong").count() < 2000);

    let idle: Vec<_> =
        (0..350).map(|_| TcpStream::connect(parts(host.watch()).0).unwrap()).collect();
    let watchers: Vec<_> = (0..300).map(|_| Socket::with_headers(host.watch(), &[])).collect();
    let refusals: Vec<_> = watchers.iter().filter_map(|it| it.as_ref().err()).collect();
    assert!(refusals.len() <= 300 - 256 && refusals.first() == Some(&&503));
    play_in_turn(&mut [&mut host.program, &mut guest], "0,0");
    play_in_turn(&mut [&mut join_last(&host, 2), &mut host.program], "1,1");
    drop(idle);
}

#[test]
fn a_name_is_short_and_printable() {
    let sandbox = Sandbox::new();
    let host = Host::start(&sandbox, "3x3");
    let _guest = Socket::open(&format!("{}?name=%1B%5B2J%0A%FF{}", host.seat(2), "x".repeat(500)));
    let name = host.program.event("started")["players"][1].as_str().unwrap().to_owned();
    assert!(name.chars().count() == 32 && !name.contains(char::is_control), "{name}");
}

#[test]
fn a_guest_does_not_learn_why_the_hosts_bot_failed() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.lua", "return { choose = function() error('private') end }");
    let host = Host::start(&sandbox, "3x3 -p bot.lua -p remote");
    assert_eq!(join(host.seat(2), "Ada").event("ended")["detail"], "it failed");
    assert_has(&host.program.event("ended").to_string(), &["private"]);
}

#[test]
fn a_local_page_chooses_only_installed_names() {
    let sandbox = Sandbox::new();
    sandbox.write("own.toml", "rules = 'grid'");
    let program = Live::start(&sandbox, "play --ui web");
    let link = program.expect("http://127.0.0.1:").split_whitespace().last().unwrap().to_owned();
    let mut page = Socket::open(&link);
    let new = |variant, opponent| {
        json!({"command": "new", "variant": variant, "opponent": opponent}).to_string()
    };
    for (variant, opponent) in
        [("own.toml", "easy"), ("3x3", "exec:command=touch ran"), ("3x3", "mcts:threads=9")]
    {
        page.send(&new(variant, opponent));
        assert_has(&page.event("rejected").to_string(), &["installed"]);
    }
    page.send(&new("4d", "easy"));
    assert_eq!(page.event("started")["variant"], "4d");
}
