//! What happens to scripts and workers in the middle of a game.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use crate::support::Sandbox;
use crate::{FIRST_MOVE, bot_with};

const PATIENCE: Duration = Duration::from_secs(60);

/// A running program, whose two outputs are read as one.
struct Live {
    child: Child,
    lines: Receiver<String>,
}

impl Live {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for pipe in pipes {
            let sender = sender.clone();
            std::thread::spawn(move || {
                BufReader::new(pipe)
                    .lines()
                    .map_while(Result::ok)
                    .try_for_each(|line| sender.send(line))
            });
        }
        Self { child, lines }
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    #[track_caller]
    fn expect(&self, part: &str) {
        let mut seen = String::new();
        while !seen.contains(part) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                panic!("no {part:?} in:\n{seen}")
            };
            seen += &(line + "\n");
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn saying(word: &str) -> String {
    bot_with(&format!("print('{word}') {FIRST_MOVE}"))
}

#[test]
fn saving_reloads_a_bot_unless_it_has_a_syntax_error() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.lua", saying("old"));
    let mut game = Live::start(&sandbox, "play 4x4 -p human -p mine.lua");
    game.send("3,3");
    game.expect("old");
    sandbox.write("mine.lua", "return {{");
    game.expect("its old version plays on");
    game.send("3,2");
    game.expect("old");
    sandbox.write("mine.lua", saying("the new one"));
    game.expect("Reloaded mine");
    game.send("2,2");
    game.expect("the new one");
}

#[test]
fn against_a_person_a_broken_bot_can_be_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.lua", bot_with("error('oops')"));
    let mut game = Live::start(&sandbox, "play 3x3 -p human -p mine.lua");
    game.send("1,1");
    game.expect("mine.lua:2: oops");
    sandbox.write("mine.lua", saying("mended"));
    game.send("");
    game.expect("mended");
}

#[test]
fn after_an_undo_the_script_is_loaded_again() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.lua",
        bot_with(&format!("turns = (turns or 0) + 1 print('turn ' .. turns) {FIRST_MOVE}")),
    );
    let run =
        sandbox.run_with_input("play 4x4 -p human -p mine.lua", "3,3\n3,2\nundo\n2,2\n").succeeds();
    let turns: Vec<_> =
        run.stderr.lines().filter_map(|line| Some(line.split_once("turn ")?.1)).collect();
    assert_eq!(turns, ["1", "2", "1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn workers_exit_when_their_parent_is_killed() {
    let sandbox = Sandbox::new();
    sandbox.write("stuck.lua", bot_with("print('thinking') string.rep('', 1 << 60)"));
    let game = Live::start(&sandbox, "think 3x3 stuck.lua --time 600");
    game.expect("thinking");
    // A process's state and its parent come after its name.
    let status = |process: &std::path::Path| {
        let stat = std::fs::read_to_string(process.join("stat")).ok()?;
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        Some((fields.next()?.to_owned(), fields.next()?.parse::<u32>().ok()?))
    };
    let mut processes = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let worker = processes
        .find(|process| status(process).is_some_and(|(_, parent)| parent == game.child.id()))
        .unwrap();
    drop(game);
    let began = Instant::now();
    while status(&worker).is_some_and(|(state, _)| state != "Z") {
        assert!(began.elapsed() < PATIENCE, "the worker is still running");
        std::thread::sleep(Duration::from_millis(10));
    }
}
