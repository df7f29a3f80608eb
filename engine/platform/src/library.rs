//! Shared libraries.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

use crate::process::describe_exit;

const TRIAL_SECONDS: u32 = 5;
/// A status that a library which calls `exit` is unlikely to pick.
const SURVIVED: i32 = 113;

/// Binding at once turns a missing function into a message now, not a crash in mid-game.
///
/// # Safety
/// It runs the library's own code.
pub unsafe fn open(file: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: as the caller promises.
    unsafe { Library::open(Some(file), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

/// Runs `load` in a copy of this process, and says what became of a copy that did not get through.
/// Where no process can be spared, the library gets the benefit of the doubt.
pub fn try_apart(load: impl FnOnce()) -> Result<(), String> {
    match in_a_copy(load) {
        Ok(status) if status.signal() == Some(libc::SIGALRM) => {
            Err(format!("it was still loading after {TRIAL_SECONDS} s"))
        }
        Ok(status) if status.code() != Some(SURVIVED) => Err(format!(
            "it {} while it was being loaded; build or copy it again",
            describe_exit(status)
        )),
        _ => Ok(()),
    }
}

fn in_a_copy(load: impl FnOnce()) -> io::Result<ExitStatus> {
    let nowhere = File::options().read(true).write(true).open("/dev/null")?;
    let mut status = 0;
    // SAFETY: the copy has only this thread, and never returns. It needs the allocator and the
    // loader, which the C library keeps usable across a fork; the alarm ends any other deadlock.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(TRIAL_SECONDS);
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            (0..=2).for_each(|stream| _ = libc::dup2(nowhere.as_raw_fd(), stream));
            load();
            libc::_exit(SURVIVED);
        }
        while child < 0 || libc::waitpid(child, &mut status, 0) < 0 {
            let error = io::Error::last_os_error();
            if child < 0 || error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
    }
    Ok(ExitStatus::from_raw(status))
}
