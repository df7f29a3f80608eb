//! Every command that reads lines refuses input that never ends.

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

#[test]
fn endless_lines_that_are_no_move_are_refused() {
    for command in [
        "yes junk | noughts play --ui plain",
        "yes '' | noughts play --ui json",
        "yes junk | noughts",
    ] {
        let line = format!("ulimit -t 60; {command} >/dev/null");
        Sandbox::new().shell(&line).exits(2).complains(&["20000 lines in a row"]);
    }
}

#[test]
fn each_move_starts_the_count_of_bad_lines_again() {
    let junk = "yes '' | head -n 15000";
    let play = |cell| format!(r#"echo '{{"command": "move", "move": "{cell}"}}'"#);
    let (first, second) = (play("1,1"), play("0,0"));
    let line =
        format!("({junk}; {first}; {junk}; {second}) | noughts play --json -p human -p human");
    Sandbox::new().shell(&line).succeeds().prints(&[r#""move":"0,0""#]);
}
