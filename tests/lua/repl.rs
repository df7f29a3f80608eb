use std::io::{Read, Write};

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::support::{BINARY, Sandbox, assert_has};

#[test]
fn it_shows_values_and_goes_on_after_errors() {
    let input = "game:moves()\ngame.undo()\nfor n = 1, 2 do\n  print(n)\nend\nt = { 1, a = { 'b' } }\nt\n\
                 game:play(game:move_at(2, 1))\ngame\ngame:ask('minimax:nodes=1000')\n";
    let run = Sandbox::new().run_with_input("repl 3x3 --moves '0,0 1,1 2,2 0,2 2,0 1,0'", input);
    let expected = "{ 0,1; 1,2; 2,1 }\n1\n2\n{ 1, a = { \"b\" } }\nX X O\nO O .\nX . X\n1,2\n";
    assert_eq!(run.succeeds().complains(&["input:1: call `undo` with a colon"]).stdout, expected);
}

#[test]
fn on_a_terminal_it_edits_lines_and_remembers_them() {
    let sandbox = Sandbox::new();
    // The arrows make it 61 * 7, and in the next run Up brings that back.
    for keys in ["6 * 7\x1b[D\x1b[D\x1b[D\x1b[D1\r", "\x1b[A\r"] {
        let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(["repl", "3x3"]);
        command.env("NOUGHTS_HOME", sandbox.path());
        command.env("TERM", "xterm");
        let mut child = terminal.slave.spawn_command(command).unwrap();
        drop(terminal.slave);
        let (mut screen, mut keyboard) =
            (terminal.master.try_clone_reader().unwrap(), terminal.master.take_writer().unwrap());
        let mut seen = String::new();
        let mut wait_for = |part: &str| {
            while !seen.contains(part) {
                let mut chunk = [0; 1024];
                let count = screen.read(&mut chunk).unwrap();
                assert!(count > 0, "no {part:?} in {seen:?}");
                seen += &String::from_utf8_lossy(&chunk[..count]);
            }
            let (before, after) =
                seen.split_once(part).map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
            seen = after;
            before
        };
        wait_for("> ");
        keyboard.write_all(keys.as_bytes()).unwrap();
        wait_for("\n");
        assert_has(&wait_for("> "), &["427"]);
        keyboard.write_all(b"\x04").unwrap();
        assert!(child.wait().unwrap().success());
    }
}
