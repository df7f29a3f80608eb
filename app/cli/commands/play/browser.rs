//! `--ui web`: the server of a local page, and what that may choose from.

use std::io::IsTerminal;
use std::net::Ipv4Addr;

use noughts::{Error, Result};
use noughts_ui::menu::Model;
use noughts_ui::{FrontEnd, ScriptOutput};
use noughts_web::{Choices, Server, Tokens, base_url};

use super::{Context, menu};
use crate::output;

/// The terminal shows only what scripts print.
pub(super) const FRONT_END: FrontEnd = FrontEnd {
    name: "web",
    is_for_people: true,
    plug: |bus, _| {
        bus.plug(ScriptOutput);
        Ok(())
    },
};

/// With `waits`, it returns only once the page is open.
pub(super) fn open(context: &Context, waits: bool) -> Result<Server> {
    let address = context.args.listen.unwrap_or((Ipv4Addr::LOCALHOST, 0).into());
    if !address.ip().is_loopback() {
        let why = "`play` listens only on a loopback address, such as 127.0.0.1:0; `noughts host` lets others in";
        return Err(Error::bad_input(why));
    }
    let tokens = Tokens::for_local_game();
    let token = tokens.local.clone().unwrap_or_default();
    let server = Server::bind(address, tokens, Some(choices(context)?))?;
    let link = format!("{}/{token}", base_url(server.address()));
    output::print(&format!("Open {link}\nCtrl-C stops."))?;
    if std::io::stdout().is_terminal() {
        // If no browser opens, the link is there to be copied.
        let _ = open::that_detached(&link);
    }
    if waits {
        server.await_client();
    }
    Ok(server)
}

fn choices(context: &Context) -> Result<Choices> {
    let installed = menu::Choices::new(context)?;
    let guest = noughts_ui::menu::Entry::guest();
    let variants = installed.variants().into_iter().map(|it| (it.name, it.title)).collect();
    let bots = installed
        .bots()
        .into_iter()
        .chain(installed.ladder(&guest, "").0)
        .map(|bot| (bot.player, format!("Computer: {}", bot.name)));
    Ok(Choices {
        variants,
        opponents: bots.chain([(guest.player, "Two people at this screen".into())]).collect(),
    })
}
