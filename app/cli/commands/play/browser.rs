//! `--ui web`: a local game in the browser, and each next one that its page chooses.

use std::io::IsTerminal;
use std::net::Ipv4Addr;

use noughts::{Engine, Error, ErrorKind, Result};
use noughts_ui::menu::Model;
use noughts_ui::{FrontEnd, ScriptOutput};
use noughts_web::{Choices, Server, Tokens, base_url};

use super::session::{self, Network};
use super::{Context, Plan, menu};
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

pub(super) fn play(engine: &Engine, context: &Context, mut plan: Plan) -> Result<()> {
    let address = context.args.listen.unwrap_or((Ipv4Addr::LOCALHOST, 0).into());
    if !address.ip().is_loopback() {
        let why = "`play` listens only on a loopback address, such as 127.0.0.1:0; `noughts host` lets others in";
        return Err(Error::bad_input(why));
    }
    let tokens = Tokens::for_local_game();
    let token = tokens.local.clone().unwrap_or_default();
    let server = Server::bind(address, tokens, Some(choices(context)?))?;
    let link = format!("{}/{token}", base_url(server.address()));
    output::print(&format!("Play at {link}\nCtrl-C stops."))?;
    if std::io::stdout().is_terminal() {
        // If no browser opens, the link is there to be copied.
        let _ = open::that_detached(&link);
    }
    if plan.setup.clock.is_some() {
        server.await_client();
    }
    let play = |plan: &Plan, news| {
        session::play(engine, context, plan, Some(Network { server: &server, links: None, news }))
    };
    play(&plan, None)?;
    while let Some(choice) = server.take_choice() {
        let next = plan.followed_by(context, &choice.variant, &choice.opponent);
        match next.and_then(|next| play(&next, None).map(|()| next)) {
            Ok(next) => plan = next,
            // As when a bot refuses the variant.
            Err(error) if error.kind == ErrorKind::BadInput => {
                plan.resumed = None;
                play(&plan, Some(error.message))?;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn choices(context: &Context) -> Result<Choices> {
    let installed = menu::Choices::new(context)?;
    let variants = installed.variants().into_iter().map(|it| (it.name, it.title)).collect();
    let bots =
        installed.bots().into_iter().map(|bot| (bot.player, format!("Computer: {}", bot.name)));
    let guest = noughts_ui::menu::Entry::guest();
    Ok(Choices {
        variants,
        opponents: bots.chain([(guest.player, "Two people at this screen".into())]).collect(),
    })
}
