//! Each file is examined in a process of its own: this command, started again. Rules run inside
//! whatever plays them, so a crash or a hang there must cost only that file's verdict.

use std::io::{self, Read};
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use noughts_core::{Error, Result};
use noughts_host::Catalogue;

use super::Finding;
use crate::output;

/// Tells the new process which of the command's files is its own.
const VARIABLE: &str = "NOUGHTS_CHECK_FILE_INDEX";
/// Longer than a rules script may stall, since Lua's own report has the line.
const STALL_SECONDS: u32 = 8;

pub(super) fn examine(index: usize, catalogue: &Catalogue) -> Finding {
    let failed = |error| {
        Finding::of(Err(Error::bad_input(format!(
            "no process could be started to check it: {error}"
        ))))
    };
    start_and_wait(index, catalogue).unwrap_or_else(failed)
}

fn start_and_wait(index: usize, catalogue: &Catalogue) -> io::Result<Finding> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).env(VARIABLE, index.to_string());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let _lifeline = child.stdin.take();
    let ended = child.wait_with_output()?;
    let (stdout, stderr) =
        (String::from_utf8_lossy(&ended.stdout), String::from_utf8_lossy(&ended.stderr));
    let (mut finding, mut printed) = (None, Vec::new());
    for line in stdout.lines().filter(|line| !line.is_empty()) {
        match serde_json::from_str(line) {
            Ok(found) => finding = Some(found),
            Err(_) => printed.push(line),
        }
    }
    let is_repeat =
        |line: &str| catalogue.warnings().iter().any(|warning| line.ends_with(&warning.message));
    // With no finding, the process was ended from within, as it is when a rules script stalls.
    let (before, last_error) = match stderr
        .find("error: ")
        .filter(|_| finding.is_none() && ended.status.code() == Some(1))
    {
        Some(at) => (&stderr[..at], Some(stderr[at + "error: ".len()..].trim())),
        None => (&*stderr, None),
    };
    printed
        .into_iter()
        .chain(before.lines().filter(|line| !is_repeat(line)))
        .for_each(output::note);
    Ok(finding.unwrap_or_else(|| {
        let fate = if ended.status.code().is_some() { "ended the process" } else { "crashed" };
        let crash = || format!("native code {fate} during the check ({})", ended.status);
        Finding::of(Err(Error::rules(last_error.map_or_else(crash, String::from))))
    }))
}

/// In the new process, the index of its file. From then on it ends when its parent does.
pub(super) fn assigned() -> Option<usize> {
    let index = std::env::var(VARIABLE).ok()?.parse().ok()?;
    std::thread::spawn(|| {
        let _ = io::stdin().read_to_end(&mut Vec::new());
        std::process::exit(1)
    });
    Some(index)
}

/// On a line of its own, whatever a plugin has printed.
pub(super) fn answer(finding: &Finding) -> Result<ExitCode> {
    output::print("")?;
    output::print_json(&serde_json::json!(finding)).map(|()| ExitCode::SUCCESS)
}

/// Ends the process with a finding if `work` goes too long without calling the function it is given.
pub(super) fn watching<T>(work: impl FnOnce(&dyn Fn()) -> T) -> T {
    let (alive, (finished, until_finished)) = (&AtomicBool::new(false), channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut silent = 0;
            while until_finished.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                silent = if alive.swap(false, Relaxed) { 0 } else { silent + 1 };
                if silent == STALL_SECONDS {
                    let why = format!("a call to the rules has not returned after {STALL_SECONDS} s; look for an endless loop");
                    let _ = answer(&Finding::of(Err(Error::rules(why))));
                    std::process::exit(0);
                }
            }
        });
        let _finished = finished;
        work(&|| alive.store(true, Relaxed))
    })
}
