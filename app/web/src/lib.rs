//! Play over a network. The host's match is the only truth: a [`Server`] sends its events to
//! clients as JSON and passes their commands on, and a [`Client`] stands in for it elsewhere.

mod client;
mod links;
mod server;

use std::time::Duration;

pub use client::Client;
pub use links::{Tokens, base_url};
use noughts_core::{Error, Result};
pub use server::{Choices, Server};

/// How often the server pings each client.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// A connection that is silent for this long is taken to be lost, at either end.
const MAX_SILENCE: Duration = Duration::from_secs(6);

/// For a message from a client.
const MAX_COMMAND_BYTES: usize = 4 << 10;

/// Runs network code on a thread of its own.
fn spawn(work: impl Future<Output = ()> + Send + 'static) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::io(&error, "the network cannot be used"))?;
    let thread = std::thread::Builder::new().name("network".into());
    thread.spawn(move || runtime.block_on(work)).map(drop).map_err(|error| Error::no_thread(&error))
}
