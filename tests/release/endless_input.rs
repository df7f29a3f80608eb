//! Every command that reads lines refuses input that never ends its line.

use crate::support::Sandbox;

#[test]
fn a_line_that_never_ends_is_refused() {
    for (command, limit) in [
        ("noughts play --ui plain", "64 MiB"),
        ("noughts play --ui json", "64 MiB"),
        ("noughts play 4d --ui plain", "64 MiB"),
        ("noughts", "64 MiB"),
        ("noughts brain random", "64 MiB"),
        ("noughts repl 3x3", "64 KiB"),
        ("(echo 'x = [['; yes $(seq 500)) | noughts repl 3x3; exit", "64 KiB"),
    ] {
        let line = format!("ulimit -v 400000; ulimit -t 20; {command} </dev/zero");
        Sandbox::new().shell(&line).exits(2).complains(&[limit]);
    }
}
