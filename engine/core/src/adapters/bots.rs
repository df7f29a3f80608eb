//! The bots of a match as one input adapter. Only one thinks at a time, so they share a thread.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use noughts_sdk::{Position, Report};

use crate::{
    Ahead, Answer, Bot, BotFactory, BotObserver, Command, Conclusion, Event, Listener, Notice,
    Player, PlayerId, Publisher, Reason, Reload, Result, Seating, Sender, Table, Throttle,
    TimeControl, TimeLeft, Timed, Tracker, Turn, TurnId, Variant,
};

/// A background listener that answers the bots' turns, and [`Notice::HintWanted`].
pub struct BotAdapter {
    variant: Arc<Variant>,
    factories: BTreeMap<PlayerId, Arc<dyn BotFactory>>,
    /// Gives hints.
    pub adviser: Option<Arc<dyn BotFactory>>,
    /// Plays in the seats that are handed over.
    pub substitute: Option<Arc<dyn BotFactory>>,
    game: Tracker,
    /// Those that have begun this game. One that fails is not kept.
    bots: BTreeMap<PlayerId, Box<dyn Bot>>,
    /// Every undo and restart drops it, so the game only ever adds to its moves.
    position: Option<Position>,
}

impl BotAdapter {
    /// No game is announced until its bots are known to start.
    pub const AHEAD: Ahead =
        Ahead { of: |event| matches!(event, Event::Started(_)), doing: "Starting the bots..." };

    /// Nor is a result, until the bots have learnt from it.
    pub const AHEAD_TO_LEARN: Ahead = Ahead {
        of: |event| matches!(event, Event::Started(_) | Event::Ended { .. }),
        doing: "Waiting for the bots...",
    };

    /// With the factory of each player that is a bot.
    pub fn new(variant: Arc<Variant>, factories: BTreeMap<PlayerId, Arc<dyn BotFactory>>) -> Self {
        let (adviser, substitute, game, bots, position) = Default::default();
        Self { variant, factories, adviser, substitute, game, bots, position }
    }

    /// Each bot's player id, name and factory.
    fn seated<'a>(
        &'a self,
        table: &'a Table,
    ) -> impl Iterator<Item = (PlayerId, &'a str, &'a dyn BotFactory)> {
        let players = table.players.iter();
        players.filter_map(|it| Some((it.id, it.name.as_str(), &**self.factories.get(&it.id)?)))
    }

    fn prepare(&self, table: &Table, bus: &Publisher) -> Result<()> {
        self.seated(table).try_for_each(|(_, name, factory)| {
            let prepared = factory.prepare(&Relay::new(name, 0, bus));
            prepared.map_err(|error| error.before_play(name))
        })
    }

    fn reload(&mut self, only: Option<PlayerId>, bus: &Publisher) {
        let Some(table) = self.game.table.clone() else { return };
        let wanted = self.seated(&table).filter(|&(id, ..)| only.is_none_or(|only| only == id));
        let reloaded = wanted.filter_map(|(id, name, factory)| {
            match factory.reload() {
                Reload::Unchanged => return None,
                Reload::Reloaded => bus.notice(Notice::Info(format!("Reloaded {name}."))),
                Reload::Broken(why) => {
                    let text = format!("{name} was not reloaded, and its old version plays on");
                    bus.notice(Notice::Failed(format!("{text}: {why}")));
                    return None;
                }
            }
            Some(id)
        });
        for id in reloaded.collect::<Vec<_>>() {
            self.bots.remove(&id);
        }
    }

    fn answer(&mut self, table: &Table, turn: &Turn, bus: &Publisher) {
        let player = &table.players[turn.seat];
        let factory = self.factories.get(&player.id).or(self.substitute.as_ref()).cloned();
        let Some(factory) = factory.filter(|_| !player.is_human) else { return };
        self.reload(Some(player.id), bus);
        let (kept, relay) = (self.bots.remove(&player.id), Relay::new(&player.name, turn.id, bus));
        let reply = self.ask(kept, &*factory, table, turn, &relay).map(|(bot, answer)| {
            self.bots.insert(player.id, bot);
            answer
        });
        if !bus.is_outdated() {
            let answer = Command::Answer { turn: turn.id, reply };
            bus.on_behalf_of(Sender::Player(player.id)).command(answer);
        }
    }

    fn ask(
        &mut self,
        kept: Option<Box<dyn Bot>>,
        factory: &dyn BotFactory,
        table: &Table,
        turn: &Turn,
        observer: &Relay,
    ) -> Result<(Box<dyn Bot>, Answer)> {
        let begin = || {
            let names = table.names();
            factory.begin(&Seating { seat: turn.seat, names: &names, seed: table.seed, observer })
        };
        let mut bot = kept.map_or_else(begin, Ok)?;
        let position = self.catch_up()?;
        let time = |clock: TimeControl| {
            TimeLeft::new(turn.frame.clocks.clone(), clock.increment, position)
        };
        let time = table.clock.filter(|_| !table.players[turn.seat].is_human).map(time);
        let answer = bot.choose(position, &Timed(observer, time))?;
        Ok((bot, answer))
    }

    /// Tells the bots the result, and lets them learn from it. One that has forfeited learns nothing.
    fn end(&mut self, table: &Table, conclusion: &Conclusion, bus: &Publisher) {
        let forfeited =
            if let Reason::Forfeit { seat, .. } = conclusion.reason { Some(seat) } else { None };
        let (mut bots, mut learners) = (std::mem::take(&mut self.bots), Vec::new());
        let warn = |name: &str, error| {
            bus.notice(Notice::Failed(format!("{name} has not learnt from this game: {error}")));
        };
        for (seat, Player { id, name, .. }) in table.players.iter().enumerate() {
            let learns =
                |factory: &&Arc<dyn BotFactory>| factory.learns() && forfeited != Some(seat);
            let Some(factory) = self.factories.get(id).filter(learns) else { continue };
            // It may not have moved since the start, an undo or a reload.
            let observer = Relay { is_needed: true, ..Relay::new(name, 0, bus) };
            let seating =
                Seating { seat, names: &table.names(), seed: table.seed, observer: &observer };
            match bots.remove(id).map_or_else(|| factory.begin(&seating), Ok) {
                Ok(bot) => learners.push((bot, observer)),
                Err(error) => warn(name, error),
            }
        }
        if bots.is_empty() && learners.is_empty() {
            return;
        }
        let Ok(end) = self.catch_up() else { return };
        bots.values_mut().for_each(|bot| bot.end(end, conclusion));
        for (bot, observer) in &mut learners {
            let finished = bot.finish(end, conclusion.winners, observer);
            finished.unwrap_or_else(|error| warn(observer.name, error));
        }
    }

    fn catch_up(&mut self) -> Result<&Position> {
        let known = self.position.take();
        let mut position = known.map_or_else(|| Position::start(&self.variant.game), Ok)?;
        for played in &self.game.moves[position.history().len()..] {
            position.play(played.mv)?;
            position.commit();
        }
        Ok(self.position.insert(position))
    }
}

impl Listener for BotAdapter {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        let Some(table) = self.game.table.clone() else { return };
        if let Event::Started(_) | Event::Undone { .. } = event {
            (self.bots, self.position) = Default::default();
        }
        match event {
            Event::Started(_) => match self.prepare(&table, bus) {
                Err(error) if !bus.is_outdated() => bus.command(Command::Abort(error)),
                _ => {}
            },
            Event::Turn(turn) if !bus.is_outdated() => self.answer(&table, turn, bus),
            Event::Ended { conclusion, .. } => self.end(&table, conclusion, bus),
            _ => {}
        }
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        let Notice::HintWanted = notice else { return };
        let wanted = (self.adviser.clone(), self.game.table.clone(), self.game.turn.clone());
        let (Some(adviser), Some(table), Some(turn)) = wanted else { return };
        match self.ask(None, &*adviser, &table, &turn, &Relay::new("the hint", turn.id, bus)) {
            _ if bus.is_outdated() => {}
            Ok((_, Answer { mv, report, .. })) => {
                bus.notice(Notice::Hint { turn: turn.id, mv, report })
            }
            Err(error) => bus.notice(Notice::Failed(error.naming_bot("the hint's bot").message)),
        }
    }

    fn tick(&mut self, _: Instant, bus: &Publisher) {
        self.reload(None, bus);
    }
}

/// Publishes what a bot says while it thinks.
struct Relay<'a> {
    name: &'a str,
    turn: TurnId,
    bus: &'a Publisher,
    reports: Throttle,
    /// Its work matters even if the game has moved on.
    is_needed: bool,
}

impl<'a> Relay<'a> {
    fn new(name: &'a str, turn: TurnId, bus: &'a Publisher) -> Self {
        Self { name, turn, bus, reports: Throttle::default(), is_needed: false }
    }
}

impl BotObserver for Relay<'_> {
    fn cancelled(&self) -> bool {
        !self.is_needed && self.bus.is_outdated()
    }

    fn report(&self, report: Report) {
        if self.reports.is_due() {
            self.bus.notice(Notice::Progress { turn: self.turn, report });
        }
    }

    fn print(&self, text: &str) {
        self.bus.notice(Notice::Output { player: self.name.to_owned(), text: text.to_owned() });
    }
}
