//! A program that a test talks to, and sends signals to, while it runs.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::Sandbox;

/// Only a failing test waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// Its two outputs are read as one.
pub struct Live {
    child: Child,
    lines: Receiver<String>,
}

impl Live {
    pub fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::of(sandbox.command(arguments))
    }

    pub fn of(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, (sender, lines)) = (command.spawn().unwrap(), channel());
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for pipe in pipes {
            let (sender, lines) = (sender.clone(), BufReader::new(pipe).lines());
            std::thread::spawn(move || {
                lines.map_while(Result::ok).try_for_each(|it| sender.send(it))
            });
        }
        Self { child, lines }
    }

    /// It may have exited already.
    pub fn send(&mut self, line: &str) {
        let _ = writeln!(self.child.stdin.as_mut().unwrap(), "{line}");
    }

    /// Gives all that it printed up to the line with `part`.
    #[track_caller]
    pub fn expect(&self, part: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(part) {
            let Ok(line) = self.lines.recv_timeout(TIMEOUT) else {
                panic!("no {part:?} in:\n{seen}")
            };
            seen += &(line + "\n");
        }
        seen
    }

    /// The next event of this kind that `--ui json` prints.
    #[track_caller]
    pub fn event(&self, kind: &str) -> serde_json::Value {
        let seen = self.expect(&format!(r#"{{"event":"{kind}""#));
        serde_json::from_str(seen.lines().last().unwrap()).unwrap()
    }

    /// Closes its input. Gives its exit status, and the rest of what it printed.
    pub fn finish(mut self) -> (Option<i32>, String) {
        let status = self.child.wait().unwrap();
        (status.code(), self.lines.iter().map(|line| line + "\n").collect())
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn children(&self) -> Vec<Pid> {
        let names = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.file_name());
        let all = names.filter_map(|name| Pid::from_raw(name.to_str()?.parse().ok()?));
        all.filter(|&pid| state(pid).is_some_and(|(_, parent)| parent == self.child.id())).collect()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A process's state and its parent.
pub fn state(process: Pid) -> Option<(String, u32)> {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.as_raw_pid())).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.to_owned(), fields.next()?.parse().ok()?))
}

/// Some of them may have exited already.
pub fn signal(processes: &[Pid], signal: Signal) {
    processes.iter().for_each(|&process| _ = kill_process(process, signal));
}

pub fn suspend(processes: &[Pid], time: Duration) {
    signal(processes, Signal::STOP);
    std::thread::sleep(time);
    signal(processes, Signal::CONT);
}

#[track_caller]
pub fn until(holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < TIMEOUT, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
