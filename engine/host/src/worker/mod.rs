//! Scripts and strangers' strategies run in a worker: this program, started again. A crash or a
//! hang there costs that bot its game, and nothing more.

mod client;
mod pool;
mod protocol;
mod server;

pub(crate) use client::WorkerFactory;
pub use server::serve;

/// The hidden command that must call [`serve`].
pub const WORKER_COMMAND: &str = "worker";
