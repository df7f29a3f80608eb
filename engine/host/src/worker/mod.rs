//! Worker processes: the one way in which code that may crash or hang is kept from this process.
//! They play scripts and loaded strategies, try libraries before they are loaded, and run checks and
//! training.

mod client;
mod pool;
mod protocol;
mod server;

pub(crate) use client::WorkerFactory;
pub use pool::Workers;
pub(crate) use protocol::Code;
pub use server::{Task, TaskObserver, is_worker, serve, with_hang_check};
