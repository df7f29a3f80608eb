//! Pipes to and from other processes.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};

pub fn nonblocking<T: AsFd>(pipe: T) -> io::Result<T> {
    rustix::io::ioctl_fionbio(&pipe, true)?;
    Ok(pipe)
}

/// How much of what was written to a pipe has not been read, where the platform tells it.
pub fn unread_bytes(pipe: impl AsFd) -> Option<u64> {
    rustix::io::ioctl_fionread(pipe).ok().filter(|_| cfg!(target_os = "linux"))
}

/// Waits until a child's output can be read or its input written, and says so, or for `timeout`.
pub fn wait_for_pipes(
    output: Option<&ChildStdout>,
    errors: Option<&ChildStderr>,
    input: Option<&ChildStdin>,
    timeout: Duration,
) -> bool {
    let mut pipes = Vec::from_iter(output.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
    pipes.extend(errors.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
    pipes.extend(input.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
    // An interrupted wait is only a short one.
    rustix::event::poll(&mut pipes, Timespec::try_from(timeout).ok().as_ref())
        .is_ok_and(|ready| ready > 0)
}

/// Takes standard input and output for a protocol. Whatever a plugin prints then goes to standard
/// error, and what it reads is empty.
pub fn claim_standard_streams() -> io::Result<(File, File)> {
    let streams = (
        io::stdin().as_fd().try_clone_to_owned()?.into(),
        io::stdout().as_fd().try_clone_to_owned()?.into(),
    );
    rustix::stdio::dup2_stdout(io::stderr())?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    Ok(streams)
}
