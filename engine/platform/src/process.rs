//! Child processes that exit when their parent does, and their clocks.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use rustix::process::{Pid, Signal};

type SpawnRequest = (Command, Sender<io::Result<Child>>);

/// A command that starts this program again, even if its file has been replaced since.
pub fn this_program() -> io::Result<Command> {
    let path = std::env::current_exe()?;
    let mut command = Command::new(if path.exists() { &path } else { Path::new("/proc/self/exe") });
    command.arg0(path);
    Ok(command)
}

/// Starts a child that exits when this process does. It leads its own group, so that Ctrl-C reaches only
/// us and is not taken for the child's crash.
pub fn spawn_dependent(mut command: Command) -> io::Result<Child> {
    // Linux ties a child to the thread that started it, so one thread that never ends starts them all.
    static SPAWNER: OnceLock<Sender<SpawnRequest>> = OnceLock::new();
    let spawner = SPAWNER.get_or_init(|| {
        let (requests, queue) = channel::<SpawnRequest>();
        let serve = move || {
            queue.into_iter().for_each(|(mut command, reply)| drop(reply.send(command.spawn())))
        };
        // Without the thread, each request fails below.
        let _ = std::thread::Builder::new().name("spawner".into()).spawn(serve);
        requests
    });
    command.process_group(0);
    #[cfg(target_os = "linux")]
    {
        let parent = rustix::process::getpid();
        let exit_with_parent = move || {
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
            if rustix::process::getppid() == Some(parent) {
                Ok(())
            } else {
                Err(io::ErrorKind::NotFound.into())
            }
        };
        // SAFETY: between fork and exec the closure makes only system calls, and allocates nothing.
        unsafe { command.pre_exec(exit_with_parent) };
    }
    let (reply, result) = channel();
    let _ = spawner.send((command, reply));
    result.recv().map_err(|_| io::Error::other("the system refused a thread"))?
}

/// Ends a child, with whatever it started. Once it has been waited for, this must follow at once:
/// its number is free again as soon as its group is empty.
pub fn kill_group(child: &Child) {
    let _ = rustix::process::kill_process_group(Pid::from_child(child), Signal::KILL);
}

/// Asks a child that has not been waited for to end, as Ctrl-C would.
pub fn interrupt(child: u32) {
    Pid::from_raw(child as i32).map(|child| rustix::process::kill_process(child, Signal::INT));
}

/// The CPU time of a running process, where the platform tells it.
#[cfg(target_os = "linux")]
pub fn cpu_time(process: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call only writes the local that it is lent.
    let read = unsafe {
        libc::clock_getcpuclockid(process as libc::pid_t, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
pub fn cpu_time(_process: u32) -> Option<Duration> {
    None
}

pub enum Activity {
    /// Running, or waiting for a core.
    Runnable,
    Stopped,
    /// Also where the platform does not tell.
    Asleep,
}

/// What the main thread of a process is doing now.
pub fn activity(process: u32) -> Activity {
    let status = std::fs::read(format!("/proc/{process}/stat")).unwrap_or_default();
    // The state follows the program's name, which is in brackets.
    match status.rsplit(|&byte| byte == b')').next().and_then(|rest| rest.get(1)) {
        Some(b'R') => Activity::Runnable,
        Some(b'T') => Activity::Stopped,
        _ => Activity::Asleep,
    }
}

pub use libc::{SIGABRT as ABORT_SIGNAL, SIGSTOP as STOP_SIGNAL};

/// The signal that ended a process, if it is one that users and the system send, and no crash.
pub fn outside_signal(status: ExitStatus) -> Option<i32> {
    use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGXCPU};
    // A shell reports such an end of its command as 128 more.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    signal.filter(|it| [SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU].contains(it))
}

pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        _ if outside_signal(status).is_some() => format!("was killed ({status})"),
        (Some(code), _) => format!("exited with status {code}"),
        (_, Some(libc::SIGSEGV)) => "crashed (SIGSEGV) with a segmentation fault".to_owned(),
        (_, Some(libc::SIGABRT)) => "crashed (SIGABRT): it aborted".to_owned(),
        _ => format!("crashed ({status})"),
    }
}
