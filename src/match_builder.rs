//! Seats the players, plugs the listeners into the bus, and runs the match.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use noughts_core::{BotAdapter, BotFactory, Bus, Match, MatchSetup, Script, ThreatAdapter};
use noughts_host::{BotSpec, Catalogue, Conditions, Limits, tell_apart};

use crate::{
    Command, Conclusion, Event, Listener, Player, Publisher, Result, TimeControl, Timings, Variant,
};

/// Games of one variant between the same players. [`crate::Engine::new_match`] makes one.
///
/// Players take the seats in the order in which they are added, and that order gives each its
/// [`crate::PlayerId`]. Listeners may borrow for the lifetime `'a`.
#[must_use]
pub struct MatchBuilder<'a> {
    catalogue: Arc<Catalogue>,
    variant: Arc<Variant>,
    #[doc(hidden)]
    pub internal: Internal<'a>,
}

type Decorator<'a> = Box<dyn Fn(Arc<dyn BotFactory>, &BotSpec) -> Arc<dyn BotFactory> + 'a>;

/// What the `noughts` program also sets. It may change in any release.
#[derive(Default)]
pub struct Internal<'a> {
    pub bus: Bus<'a>,
    pub setup: MatchSetup,
    pub conditions: Conditions,
    pub players: Vec<(Player, Option<BotSpec>)>,
    /// The first game's player in each seat, if they are not in order.
    pub order: Option<Vec<usize>>,
    pub adviser: Option<BotSpec>,
    pub substitute: Option<BotSpec>,
    /// Applied to the factory of each player's bot.
    pub decorate: Option<Decorator<'a>>,
    pub run_for: Option<Duration>,
}

impl<'a> MatchBuilder<'a> {
    pub(crate) fn new(catalogue: Arc<Catalogue>, variant: Arc<Variant>) -> Self {
        let internal = Internal::default();
        Self { catalogue, variant, internal }.seed(rand::random::<u32>().into())
    }

    /// Adds a player who moves by [`Command::Move`].
    pub fn human(self, name: &str) -> Self {
        self.player(name, None)
    }

    /// Adds a bot, as the `noughts` program names one: `easy`, `mcts:nodes=1000,name=small`, or
    /// the path of a script or a library. A library, or `exec:command=...`, runs native code, so
    /// do not pass on text from a stranger.
    pub fn bot(self, text: &str) -> Result<Self> {
        let bot = self.catalogue.bot(text)?;
        Ok(self.player(&bot.name.clone(), Some(bot)))
    }

    /// Adds a bot from the text of its script. If the script has an error, the bot forfeits.
    pub fn lua_bot(self, name: &str, script: &str) -> Self {
        self.player(name, Some(BotSpec::of_script(name, Script::of_text(name, script))))
    }

    fn player(mut self, name: &str, bot: Option<BotSpec>) -> Self {
        let player = Player::new(self.internal.players.len(), name, bot.is_none());
        self.internal.players.push((player, bot));
        self
    }

    /// Names the bot that answers [`crate::Notice::HintWanted`].
    pub fn hints_from(mut self, bot: &str) -> Result<Self> {
        self.internal.adviser = Some(self.catalogue.bot(bot)?);
        Ok(self)
    }

    /// Adds a listener that answers [`crate::Notice::ThreatsWanted`] and [`crate::Notice::LinesWanted`].
    pub fn threats(self) -> Result<Self> {
        let adapter = ThreatAdapter::new(Arc::clone(&self.variant));
        self.background_listener(adapter)
    }

    /// Names the bot that takes a seat after [`Command::HandOver`].
    pub fn substitute(mut self, bot: &str) -> Result<Self> {
        self.internal.substitute = Some(self.catalogue.bot(bot)?);
        Ok(self)
    }

    /// A bot's time for one move, unless its text gives another. The default is 1 s.
    pub fn time(mut self, time: Duration) -> Self {
        self.internal.conditions.flags.seconds = Some(time.as_secs_f64().min(Limits::MAX_SECONDS));
        self
    }

    /// A bot's nodes for one move, unless its text gives others. A search then has one thread and,
    /// by default, 10 s.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.internal.conditions.flags.nodes = Some(nodes.max(1));
        self
    }

    /// Gives the games clocks, such as `"3+2".parse()?`. Bots then share out their time, and a
    /// [`time`](Self::time) is only a limit for each move.
    pub fn clock(mut self, clock: TimeControl) -> Self {
        self.internal.setup.clock = Some(clock);
        self
    }

    /// Fixes all randomness. With [`nodes`](Self::nodes), one seed always gives the same games.
    pub fn seed(mut self, seed: u64) -> Self {
        self.internal.setup.seed = seed;
        self
    }

    /// Starts every game after these moves, which are given by name.
    pub fn opening<'m>(mut self, moves: impl IntoIterator<Item = &'m str>) -> Result<Self> {
        self.internal.setup.opening = self.variant.after(moves)?.0.history().to_vec();
        Ok(self)
    }

    /// Keeps each player in one seat. By default the seats rotate at each [`Command::Restart`].
    pub fn fixed_seats(mut self) -> Self {
        self.internal.setup.seats_fixed = true;
        self
    }

    /// Adds a listener, which runs on the thread that runs the match and must not block.
    pub fn listener(mut self, listener: impl Listener + 'a) -> Self {
        self.internal.bus.plug(listener);
        self
    }

    /// Adds a listener that only hears events.
    pub fn on_event(self, hear: impl FnMut(&Event, &Publisher) + 'a) -> Self {
        self.listener(OnEvent(hear))
    }

    /// Adds a listener on a thread of its own, where it may block. The match waits for it at the end.
    pub fn background_listener(mut self, listener: impl Listener + Send + 'static) -> Result<Self> {
        self.internal.bus.plug_background("listener", None, || listener)?;
        Ok(self)
    }

    /// For sending commands from any thread, as [`crate::Sender::Host`].
    pub fn publisher(&self) -> Publisher {
        self.internal.bus.publisher()
    }

    /// Plays one game, and gives its result: `None` if [`Command::Quit`] came first.
    pub fn play_once(self) -> Result<Option<Conclusion>> {
        let (result, received) = std::sync::mpsc::channel();
        let finish = move |event: &Event, bus: &Publisher| {
            if let Event::Ended { conclusion, .. } = event {
                let _ = result.send(conclusion.clone());
                bus.command(Command::Quit);
            }
        };
        self.on_event(finish).run().map(|_| received.try_recv().ok())
    }

    /// Runs the match on this thread until [`Command::Quit`]. After each game it waits for that or
    /// for [`Command::Restart`].
    pub fn run(self) -> Result<Timings> {
        let Self { catalogue, variant, internal } = self;
        let Internal { mut bus, mut setup, conditions, mut players, order, .. } = internal;
        let timed = Conditions { clock: setup.clock, ..conditions };
        let factory = |bot: &BotSpec| catalogue.bot_factory(bot, &variant, &timed);
        let mut factories = BTreeMap::new();
        for (player, bot) in players.iter().filter_map(|(one, bot)| Some((one, bot.as_ref()?))) {
            let decorate = |plain, decorate: &Decorator| decorate(plain, bot);
            factories.insert(player.id, internal.decorate.iter().fold(factory(bot)?, decorate));
        }
        let conditions = Conditions { learning: false, on_standby: true, ..conditions };
        let factory = |bot: &BotSpec| catalogue.bot_factory(bot, &variant, &conditions);
        let adviser = internal.adviser.as_ref().map(factory).transpose()?;
        let substitute = internal.substitute.as_ref().map(factory).transpose()?;
        setup.substitute = internal.substitute.map(|bot| bot.name);

        let wanted = players.iter().map(|(player, bot)| {
            bot.as_ref().map_or((&*player.name, &*player.name), |bot| (&bot.name, &bot.source))
        });
        let names = tell_apart(&wanted.collect::<Vec<_>>());
        players.iter_mut().zip(names).for_each(|((player, _), name)| player.name = name);
        let order = order.unwrap_or_else(|| (0..players.len()).collect());
        let seated = order.iter().map(|&id| players[id].0.clone()).collect();
        let game = Match::new(Arc::clone(&variant), seated, setup)?;

        let learns = factories.values().any(|factory| factory.learns());
        let ahead = if learns { BotAdapter::AHEAD_TO_LEARN } else { BotAdapter::AHEAD };
        bus.plug_background("bots", Some(ahead), || {
            let mut bots = BotAdapter::new(variant, factories);
            (bots.adviser, bots.substitute) = (adviser, substitute);
            bots
        })?;
        bus.run(game, internal.run_for)
    }
}

struct OnEvent<F>(F);

impl<F: FnMut(&Event, &Publisher)> Listener for OnEvent<F> {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.0(event, bus);
    }
}
