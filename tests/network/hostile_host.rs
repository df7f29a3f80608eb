//! A client trusts nothing that a host sends.

use std::net::TcpListener;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Message, accept};

use crate::socket::Socket;
use crate::support::live::Live;
use crate::support::{Sandbox, assert_has};
use crate::{Host, play};

/// What a real host sends for a short game.
fn real_lines() -> Vec<Value> {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3 --clock 5+0 --moves '0,0 1,0 0,1 1,1'");
    let mut client = Socket::open(host.seat(2));
    host.program.send(&play("0,2"));
    ["joined", "started", "turn", "moved", "ended"].map(|kind| client.event(kind)).into()
}

/// Gives the status and the output of a plain guest whose host sends these lines, and then leaves.
fn guest_of(lines: Vec<Value>) -> (Option<i32>, String) {
    let (listener, sandbox) = (TcpListener::bind("127.0.0.1:0").unwrap(), Sandbox::new());
    let link = format!("http://{}/token", listener.local_addr().unwrap());
    let guest = Live::start(&sandbox, &format!("join {link} --ui plain"));
    let mut socket = accept(listener.accept().unwrap().0).unwrap();
    for line in lines.into_iter().chain([json!({"event": "replaced"})]) {
        let _ = socket.send(Message::text(line.to_string()));
    }
    while socket.read().is_ok() {}
    let seen = guest.expect("error: ");
    let (status, rest) = guest.finish();
    (status, seen + &rest)
}

fn pointers(value: &Value, path: &str) -> Vec<String> {
    let inside: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => items.iter().take(1).map(|it| ("0".to_owned(), it)).collect(),
        _ => Vec::new(),
    };
    let deeper = inside.into_iter().flat_map(|(key, it)| pointers(it, &format!("{path}/{key}")));
    deeper.chain([path.to_owned()]).collect()
}

#[test]
fn no_wrong_value_in_any_field_makes_a_guest_panic_or_print_an_escape() {
    let real = real_lines();
    assert_has(&guest_of(real.clone()).1, &["human (X) wins"]);
    for (index, line) in real.iter().enumerate() {
        for pointer in pointers(line, "") {
            let wrong = match line.pointer(&pointer).unwrap() {
                Value::Number(_) => vec![json!(0), json!(60), json!(u64::MAX), json!(-1e300)],
                Value::String(_) => vec![json!("\x1b]0;title\x07"), json!("")],
                _ => vec![json!([]), json!(null)],
            };
            for value in wrong {
                let mut lines = real.clone();
                *lines[index].pointer_mut(&pointer).unwrap() = value.clone();
                let (status, output) = guest_of(lines);
                let is_safe = status == Some(1)
                    && !output.contains(['\x1b', '\x07'])
                    && !output.contains("panic");
                assert!(is_safe, "{pointer} of line {index} as {value}: {status:?}\n{output}");
            }
        }
    }
}

#[test]
fn lines_in_any_order_are_safe() {
    let real = real_lines();
    let undone = json!({"event": "undone", "count": 1000});
    for order in
        [[4, 3, 2, 1, 0], [1, 3, 3, 0, 2], [0, 1, 4, 3, 2], [0, 1, 0, 4, 4], [0, 1, 2, 3, 2]]
    {
        let lines = order.into_iter().flat_map(|index| [real[index].clone(), undone.clone()]);
        let (status, output) = guest_of(lines.collect());
        assert!(status == Some(1) && !output.contains("panic"), "{order:?}: {output}");
    }
}
