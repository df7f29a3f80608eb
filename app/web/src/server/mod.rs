//! One port, which serves the page and a WebSocket at each link.

mod http;
mod hub;
mod local;
mod socket;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts_core::{Bus, Error, Event, Listener, Notice, Publisher, Result, Variant};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::Notify;

use self::hub::Hub;
use crate::Tokens;

/// How long the last lines may take to reach the clients when the host stops.
const CLOSING_TIME: Duration = Duration::from_millis(500);

/// What a local game's page may choose from, by installed names.
#[derive(Clone, Serialize)]
pub struct Choices {
    /// Each name with its title.
    pub variants: Vec<(String, String)>,
    /// Each name with what it is.
    pub opponents: Vec<(String, String)>,
}

/// It can serve one match after another. Dropping it says goodbye to its clients.
pub struct Server {
    address: SocketAddr,
    shared: Arc<Shared>,
}

struct Shared {
    tokens: Tokens,
    hub: Mutex<Hub>,
    /// No connection is accepted until the first event has said who sits where.
    ready: Notify,
}

impl Server {
    pub fn bind(address: SocketAddr, tokens: Tokens, choices: Option<Choices>) -> Result<Self> {
        let failed = |error| {
            let advice = "give `--listen` another address or port, or port 0 for any free one";
            Error::io(&error, &format!("cannot listen on {address}")).and(advice)
        };
        let listener = TcpListener::bind(address).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let shared =
            Arc::new(Shared { tokens, hub: Hub::new(choices).into(), ready: Notify::new() });
        crate::spawn(http::serve(listener, Arc::clone(&shared)))?;
        Ok(Self { address, shared })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Returns once someone is connected.
    pub fn await_client(&self) {
        self.shared.ready.notify_one();
        while self.shared.hub.lock().sockets.is_empty() {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn plug(&self, bus: &mut Bus, variant: &Variant) -> Result<()> {
        self.shared.hub.lock().begin_match(bus.publisher(), variant)?;
        bus.plug(Relay(Arc::clone(&self.shared)));
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.hub.lock().close();
        let began = Instant::now();
        while !self.shared.hub.lock().sockets.is_empty() && began.elapsed() < CLOSING_TIME {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

/// It only fills queues, so no client can hold up the bus.
struct Relay(Arc<Shared>);

impl Listener for Relay {
    fn event(&mut self, event: &Event, _: &Publisher) {
        self.0.hub.lock().follow(event);
        self.0.ready.notify_one();
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        self.0.hub.lock().tell_local(notice);
    }
}
