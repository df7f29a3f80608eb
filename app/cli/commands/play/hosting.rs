//! The server of a hosted game, and its links.

use std::net::{Ipv4Addr, SocketAddr};

use noughts::{Error, Result};
use noughts_ui::Links;
use noughts_web::{Server, Tokens, base_url};
use serde::{Deserialize, Serialize};

use super::seating::Seated;
use super::{Context, Plan};
use crate::{flags, output};

const USUAL_PORT: u16 = 4380;
const USUAL_CLAIM_SECONDS: f64 = 60.0;

#[derive(clap::Args, Clone, Default)]
pub struct HostFlags {
    /// What the links begin with, if they go through a proxy or a tunnel
    #[arg(long, value_name = "URL", value_parser = public_url)]
    url: Option<String>,

    /// How long a player must be away before the others may claim the game [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    claim_after: Option<f64>,
}

fn public_url(text: &str) -> Result<String> {
    let url = text.trim().trim_end_matches('/');
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    let is_plain = |rest: &str| rest.chars().all(|c| c.is_ascii_graphic() && !"?#".contains(c));
    let why = "give a whole address with no query, such as https://example.org/noughts";
    rest.filter(|rest| is_plain(rest)).map(|_| url.to_owned()).ok_or_else(|| Error::bad_input(why))
}

/// Stored with an unfinished game, so its fields are part of the database's format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Hosting {
    address: SocketAddr,
    url: Option<String>,
    pub(super) claim_after: f64,
    tokens: Tokens,
}

/// Starts the server, and adds to the plan what it needs to start again under the same links.
pub(super) fn open(
    context: &Context,
    flags: &HostFlags,
    plan: &mut Plan,
) -> Result<(Server, Links)> {
    let (earlier, players) = (plan.setup.hosting.take(), &plan.setup.players);
    let remote = (0..players.len()).filter(|&id| players[id] == Seated::Remote);
    let tokens =
        earlier.as_ref().map_or_else(|| Tokens::for_guests(remote), |it| it.tokens.clone());
    let bind = |address| Server::bind(address, tokens.clone(), None);
    let anywhere = |port| SocketAddr::from((Ipv4Addr::UNSPECIFIED, port));
    // With port 0, a game that is resumed still needs its old port.
    let old_port = |mut address: SocketAddr| {
        earlier
            .as_ref()
            .filter(|_| address.port() == 0)
            .inspect(|it| address.set_port(it.address.port()));
        address
    };
    let server = match context.args.listen.map(old_port).or(earlier.as_ref().map(|it| it.address)) {
        Some(address) => bind(address)?,
        None => bind(anywhere(USUAL_PORT)).or_else(|_| bind(anywhere(0)))?,
    };
    let claim_after = flags.claim_after.or(earlier.as_ref().map(|it| it.claim_after));
    let (address, url) = (server.address(), flags.url.clone().or(earlier.and_then(|it| it.url)));
    let base = url.clone().unwrap_or_else(|| base_url(address));
    if url.is_none() && address.ip().is_unspecified() && base.contains("//127.") {
        output::warn("this machine seems to have no network, so the links work only here");
    }
    let order = plan
        .resumed
        .as_ref()
        .map_or_else(|| (0..players.len()).collect(), |(_, game)| game.order.clone());
    let link = |token: &String| format!("{base}/{token}");
    let seats =
        (1..).zip(order).filter_map(|(seat, id)| Some((seat, link(tokens.seats.get(&id)?))));
    let links = Links {
        seats: seats.collect(),
        watch: tokens.watch.as_ref().map(link).unwrap_or_default(),
    };
    let claim_after = claim_after.unwrap_or(USUAL_CLAIM_SECONDS);
    plan.setup.hosting = Some(Hosting { address, url, claim_after, tokens });
    Ok((server, links))
}
