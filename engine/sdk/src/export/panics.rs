//! A panic in a plugin becomes one fault, which says where it happened.

use std::any::Any;
use std::sync::{Mutex, PoisonError};

use crate::Fault;

/// The message and place of the first panic that no fault has reported yet.
static UNREPORTED: Mutex<Option<(String, String)>> = Mutex::new(None);

/// Keeps panics off standard error, where they would be printed over the board, unless a backtrace is
/// wanted. A shared library has a panic hook of its own, so the host's is untouched.
pub(super) fn record_instead_of_printing() {
    let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    let print = (wants_backtrace || cfg!(panic = "abort")).then(std::panic::take_hook);
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let mut unreported = UNREPORTED.lock().unwrap_or_else(PoisonError::into_inner);
        unreported.get_or_insert((message_of(panic.payload()).to_owned(), place));
        print.iter().for_each(|print| print(panic));
    }));
}

#[cold]
pub(super) fn fault_of(payload: &(dyn Any + Send)) -> Fault {
    let message = message_of(payload);
    Fault::failed(match UNREPORTED.lock().unwrap_or_else(PoisonError::into_inner).take() {
        Some((first, place)) if first == message => {
            format!("the plugin panicked at {place}: {message}")
        }
        // One of the plugin's own threads came first, and is the likely cause.
        Some((first, place)) => format!("the plugin panicked at {place}: {first}; then: {message}"),
        None => format!("the plugin panicked: {message}"),
    })
}

fn message_of(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<&str>().copied();
    text.or_else(|| payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("no message")
}
