//! The real binary in a pseudo-terminal, with an emulator to read its screen.
#![allow(dead_code, reason = "the tests and the benchmark each use a part of this")]

use std::io::{Read, Write};
use std::num::NonZero;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::support::{BINARY, Sandbox};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const HOME: &str = "\x1b[H";
pub const END: &str = "\x1b[F";
/// In the form that cannot be taken for the start of another key.
pub const ESCAPE: &str = "\x1b[27u";

struct Output {
    emulator: vt100::Parser,
    bytes: Vec<u8>,
}

impl Output {
    /// No draw has been read only in part. Each ends by resetting the attributes.
    fn is_whole(&self) -> bool {
        !self.emulator.screen().alternate_screen() || self.bytes.ends_with(b"\x1b[0m")
    }
}

pub struct Session {
    terminal: Box<dyn MasterPty>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Arc<(Mutex<Output>, Condvar)>,
    first_modes: String,
}

pub struct Launch {
    command: CommandBuilder,
    size: (u16, u16),
}

impl Launch {
    pub fn new(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::program(Path::new(BINARY), sandbox, arguments)
    }

    pub fn program(program: &Path, sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = CommandBuilder::new(program);
        command.args(shlex::split(arguments).unwrap());
        command.cwd(sandbox.path());
        command.env_clear();
        command.env("NOUGHTS_HOME", sandbox.path().join("home"));
        Self { command, size: (80, 24) }.env("TERM", "xterm-256color").env("LANG", "en_GB.UTF-8")
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn size(self, columns: u16, rows: u16) -> Self {
        Self { size: (columns, rows), ..self }
    }

    /// Closes the terminal under a running game, and gives the exit status. Only the terminal that
    /// controls a process sends it a signal.
    pub fn hang_up(mut self, controlling: bool) -> u32 {
        self.command.set_controlling_tty(controlling);
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut child = pair.slave.spawn_command(self.command).unwrap();
        drop(pair.slave);
        let (mut reader, mut seen) = (pair.master.try_clone_reader().unwrap(), Vec::new());
        while !seen.ends_with(b"quit") {
            let mut byte = [0];
            reader.read_exact(&mut byte).unwrap();
            seen.extend(byte);
        }
        drop((reader, pair.master));
        let deadline = Instant::now() + PATIENCE;
        while child.try_wait().unwrap().is_none() {
            if Instant::now() > deadline {
                child.kill().unwrap();
                panic!("it outlived its terminal");
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        child.wait().unwrap().exit_code()
    }

    pub fn start(self) -> Session {
        let (cols, rows) = self.size;
        let pair =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let first_modes = modes(&*pair.master);
        let child = pair.slave.spawn_command(self.command).unwrap();
        let output =
            Output { emulator: vt100::Parser::new(side(rows), side(cols), 0), bytes: Vec::new() };
        let output = Arc::new((Mutex::new(output), Condvar::new()));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), Arc::clone(&output));
        std::thread::spawn(move || {
            let mut chunk = vec![0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                let mut output = shared.0.lock().unwrap();
                output.emulator.process(&chunk[..count]);
                output.bytes.extend(&chunk[..count]);
                shared.1.notify_all();
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        Session { terminal: pair.master, keyboard, child, output, first_modes }
    }
}

fn side(length: u16) -> NonZero<u16> {
    NonZero::new(length).unwrap()
}

fn modes(terminal: &dyn MasterPty) -> String {
    format!("{:?}", terminal.get_termios().unwrap())
}

/// Each row, with a blank for each empty cell.
fn text_of(screen: &vt100::Screen) -> String {
    screen.rows(0, screen.size().1.get()).collect::<Vec<_>>().join("\n")
}

impl Session {
    /// Starts at 80x24, and waits for the row of keys, which is drawn last.
    pub fn open(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut session = Launch::new(sandbox, arguments).start();
        session.sees(" quit");
        session
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn click(&mut self, (x, y): (u16, u16)) -> &mut Self {
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", x + 1, y + 1))
    }

    pub fn click_on(&mut self, text: &str) -> &mut Self {
        let place = self.sees(text).places(text)[0];
        self.click(place)
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.output.0.lock().unwrap().emulator.screen_mut().set_size(side(rows), side(cols));
        self.resize_unseen(cols, rows)
    }

    /// The emulator keeps its size, for sizes that are too small for it.
    pub fn resize_unseen(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.terminal.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap()
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(self.pid(), signal).unwrap();
        self
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let (output, changed) = &*self.output;
        let waiting = |output: &mut Output| !(output.is_whole() && holds(output.emulator.screen()));
        let (output, wait) =
            changed.wait_timeout_while(output.lock().unwrap(), PATIENCE, waiting).unwrap();
        let text = text_of(output.emulator.screen());
        drop(output);
        assert!(!wait.timed_out(), "waited in vain for {what}:\n{text}");
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?}"), |screen| text_of(screen).contains(text))
    }

    #[track_caller]
    pub fn loses(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?} to go"), |screen| !text_of(screen).contains(text))
    }

    pub fn screen(&self) -> vt100::Screen {
        let (output, changed) = &*self.output;
        let waited =
            changed.wait_timeout_while(output.lock().unwrap(), PATIENCE, |it| !it.is_whole());
        waited.unwrap().0.emulator.screen().clone()
    }

    pub fn text(&self) -> String {
        text_of(&self.screen())
    }

    /// All that the program has written.
    pub fn stream(&self) -> String {
        String::from_utf8_lossy(&self.output.0.lock().unwrap().bytes).into_owned()
    }

    /// The column and row of each occurrence, in reading order, on rows with no wide characters.
    pub fn places(&self, text: &str) -> Vec<(u16, u16)> {
        let screen = self.text();
        let on_row = |(y, row): (u16, &str)| -> Vec<_> {
            row.match_indices(text).map(|(at, _)| (row[..at].chars().count() as u16, y)).collect()
        };
        (0..).zip(screen.lines()).flat_map(on_row).collect()
    }

    /// For what does not show on the screen.
    #[track_caller]
    fn poll(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            assert!(Instant::now() < deadline, "waited in vain for {what}:\n{}", self.text());
            std::thread::sleep(Duration::from_millis(10));
        }
        self
    }

    #[track_caller]
    pub fn until_cleared(&mut self, times: usize) -> &mut Self {
        self.poll("a clear", |session| session.stream().matches("\x1b[2J").count() >= times)
    }

    #[track_caller]
    pub fn until_stopped(&mut self) -> &mut Self {
        self.poll("it to stop", |session| {
            let change = waitpid(Some(session.pid()), WaitOptions::UNTRACED | WaitOptions::NOHANG);
            change.unwrap().is_some_and(|(_, status)| status.stopped())
        })
    }

    #[track_caller]
    pub fn ends(&mut self, status: u32) -> &mut Self {
        self.poll("it to end", |session| session.child.try_wait().unwrap().is_some());
        assert_eq!(self.child.wait().unwrap().exit_code(), status, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn is_restored(&mut self) -> &mut Self {
        self.until("the terminal to be restored", |screen| {
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        self.poll("raw mode to end", |session| modes(&*session.terminal) == session.first_modes)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = kill_process(self.pid(), Signal::KILL);
            let _ = self.child.wait();
        }
    }
}
