//! The secrets in links, and the address that links begin with.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use noughts_core::PlayerId;
use rand::distr::{Alphanumeric, SampleString};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

/// Of letters and digits, which makes 130 bits.
const TOKEN_LENGTH: usize = 22;

/// What a connection may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Seat(PlayerId),
    Watcher,
    /// The person at the host, who moves for all its humans.
    Local,
}

/// It is stored with an unfinished game. It has no `Debug`, so that it cannot get into a log.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tokens {
    pub seats: BTreeMap<PlayerId, String>,
    pub watch: Option<String>,
    #[serde(skip)]
    pub local: Option<String>,
}

impl Tokens {
    pub fn for_guests(players: impl IntoIterator<Item = PlayerId>) -> Self {
        let seats = players.into_iter().map(|id| (id, new_token())).collect();
        Self { seats, watch: Some(new_token()), local: None }
    }

    pub fn for_local_game() -> Self {
        Self { local: Some(new_token()), ..Self::default() }
    }

    /// Its time does not depend on how much of a token was right.
    pub(crate) fn role_of(&self, given: &str) -> Option<Role> {
        let seats = self.seats.iter().map(|(&id, token)| (token, Role::Seat(id)));
        let others = [(&self.watch, Role::Watcher), (&self.local, Role::Local)];
        let all = seats
            .chain(others.into_iter().filter_map(|(token, role)| Some((token.as_ref()?, role))));
        all.fold(None, |found, (token, role)| {
            if token.as_bytes().ct_eq(given.as_bytes()).into() { Some(role) } else { found }
        })
    }
}

/// `rand`'s generator is cryptographic, and seeded by the system. `--seed` has no part in it.
fn new_token() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), TOKEN_LENGTH)
}

/// For a server that listens on every address, it has the one that other machines are likeliest to reach.
pub fn base_url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(outward_address().unwrap_or(Ipv4Addr::LOCALHOST.into()));
    }
    format!("http://{address}")
}

/// Connecting a UDP socket sends nothing. It only picks the interface of the default route.
fn outward_address() -> Option<IpAddr> {
    const FOR_DOCUMENTATION: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 9);
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(FOR_DOCUMENTATION).ok()?;
    Some(socket.local_addr().ok()?.ip())
}
