//! What the bus and the connections share: the game as clients know it, and a queue for each client.

use std::collections::BTreeMap;
use std::sync::Arc;

use noughts_core::{
    Command, Event, Notice, Player, Publisher, Purpose, Reason, Result, Sender, Tracker, Variant,
    json,
};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::{Choices, local};
use crate::links::Role;

/// Past this many cells in all its lines, a game's clients are told of none.
const MAX_LINE_CELLS: usize = 30_000;

pub(super) type ConnectionId = u64;

struct Connection {
    role: Role,
    /// Dropping it closes the connection, once what is in it has been sent.
    queue: mpsc::Sender<Utf8Bytes>,
}

#[derive(Default)]
pub(super) struct Hub {
    bus: Option<Publisher>,
    connections: BTreeMap<ConnectionId, Connection>,
    last_id: ConnectionId,
    /// The role of every socket that is open, even if it is no longer among the connections.
    pub(super) sockets: Vec<Role>,
    pub(super) moves_made: u64,

    title: String,
    lines: Value,
    game: Tracker,
    /// By seat, even before a game has begun.
    players: Vec<Player>,
    /// The turn or the result, as it was sent.
    standing: Option<Value>,

    choices: Option<Choices>,
    /// What a local page was last told of a review, and of the position in it.
    latest: [Option<Utf8Bytes>; 2],
}

impl Hub {
    pub(super) fn new(choices: Option<Choices>) -> Self {
        Self { choices, ..Self::default() }
    }

    pub(super) fn begin_match(&mut self, bus: Publisher, variant: &Variant) -> Result<()> {
        let (shape, name) =
            (variant.game.shape(), |&cell: &u32| variant.notation.cell_name(cell as usize));
        // On one board, lines are easy to see.
        let lines = if shape.sizes().len() > 2 { variant.game.lines()? } else { None };
        let lines =
            lines.filter(|lines| lines.iter().map(<[_]>::len).sum::<usize>() <= MAX_LINE_CELLS);
        let lines = lines.iter().flat_map(|lines| lines.iter());
        self.lines = lines.map(|line| line.iter().map(name).collect::<Value>()).collect();
        self.latest = Default::default();
        (self.bus, self.title) = (Some(bus), variant.recipe.title.clone());
        Ok(())
    }

    pub(super) fn follow(&mut self, event: &Event) {
        self.game.follow(event);
        self.latest[1].take_if(|_| event.changes_game());
        match event {
            Event::Turn(turn)
                if self.game.table.as_ref().is_some_and(|it| it.purpose == Purpose::Review) =>
            {
                self.bus.iter().for_each(|bus| bus.notice(Notice::AnalysisWanted(turn.id)));
            }
            Event::Started(table) => {
                let seats_of =
                    |players: &[Player]| players.iter().map(|it| it.id).collect::<Vec<_>>();
                let is_reseated =
                    !table.is_hosted || seats_of(&self.players) != seats_of(&table.players);
                (self.players, self.standing) = (table.players.clone(), None);
                for id in self.ids(|role| is_reseated && role != Role::Watcher) {
                    self.send(id, line(&self.joined(self.connections[&id].role)));
                }
            }
            Event::Seated { players } => self.players = players.to_vec(),
            Event::Moved { .. } => self.moves_made += 1,
            _ => {}
        }
        let Some(object) = self.json(event) else { return };
        let (text, mut receivers) = (line(&object), self.ids(|role| role != Role::Watcher));
        // The players come first, since their clocks run.
        receivers.extend(self.ids(|role| role == Role::Watcher));
        if let Event::Rejected { sender, .. } = event {
            receivers.retain(|&id| self.sender(id) == Some(*sender));
        } else if let Event::Turn(_) | Event::Ended { .. } = event {
            self.standing = Some(object);
        }
        receivers.into_iter().for_each(|id| self.send(id, text.clone()));
    }

    fn json(&self, event: &Event) -> Option<Value> {
        let Some(table) = &self.game.table else { return json::plain_event(event) };
        let mut object = json::network_event(&table.variant.notation, event)?;
        match event {
            Event::Started(_) => {
                (object["lines"], object["purpose"]) = (self.lines.clone(), json!(table.purpose))
            }
            // A bot's error names the host's files.
            Event::Ended { conclusion, .. }
                if table.is_hosted && matches!(conclusion.reason, Reason::Forfeit { .. }) =>
            {
                object["detail"] = json!("it failed");
            }
            _ => {}
        }
        Some(object)
    }

    /// Hints and messages are for the person at the host alone.
    pub(super) fn tell_local(&mut self, notice: &Notice) {
        let Some(object) = local::notice(&self.game, notice) else { return };
        if let Notice::Review(_) | Notice::Analysis { .. } = notice {
            self.latest[usize::from(matches!(notice, Notice::Analysis { .. }))] =
                Some(line(&object));
        }
        self.ids(|role| role == Role::Local)
            .into_iter()
            .for_each(|id| self.send(id, line(&object)));
    }

    /// A newer connection replaces an older one, except for watchers.
    pub(super) fn connect(
        &mut self,
        role: Role,
        name: String,
        queue: mpsc::Sender<Utf8Bytes>,
    ) -> ConnectionId {
        for id in self.ids(|other| other == role && role != Role::Watcher) {
            let older = self.connections.remove(&id);
            older.map(|older| older.queue.try_send(line(&json!({"event": "replaced"}))));
        }
        self.last_id += 1;
        let id = self.last_id;
        self.connections.insert(id, Connection { role, queue });
        self.game_so_far(role).iter().for_each(|object| self.send(id, line(object)));
        self.latest
            .clone()
            .into_iter()
            .flatten()
            .filter(|_| role == Role::Local)
            .for_each(|text| self.send(id, text));
        if let Role::Seat(player) = role {
            self.command(Sender::Host, Command::Arrive { player, name });
        }
        id
    }

    pub(super) fn disconnect(&mut self, id: ConnectionId) {
        if let Some(Connection { role: Role::Seat(player), .. }) = self.connections.remove(&id) {
            self.command(Sender::Host, Command::Leave(player));
        }
    }

    pub(super) fn close(&mut self) {
        self.ids(|_| true)
            .into_iter()
            .for_each(|id| self.send(id, line(&json!({"event": "closed"}))));
        self.connections.clear();
    }

    fn joined(&self, role: Role) -> Value {
        let is_own = |player: &Player| match role {
            Role::Seat(id) => player.id == id,
            Role::Local => player.is_local_human(),
            Role::Watcher => false,
        };
        let own: Vec<_> =
            (1..).zip(&self.players).filter(|(_, it)| is_own(it)).map(|(seat, _)| seat).collect();
        let mut object = json!({"event": "joined", "seat": own.first(), "title": self.title});
        if role == Role::Local {
            (object["local"], object["choices"]) = (json!(own), json!(self.choices));
        }
        object
    }

    fn game_so_far(&self, role: Role) -> Vec<Value> {
        let mut objects = vec![self.joined(role)];
        let Some(table) = self.game.table_so_far() else {
            // A player is told by the event that their own coming causes.
            let players = Event::Seated { players: self.players.as_slice().into() };
            objects.extend(self.json(&players).filter(|_| role == Role::Watcher));
            return objects;
        };
        objects.extend(self.json(&Event::Started(Arc::new(table))));
        objects.extend(self.standing.clone().map(|mut standing| {
            self.game.clocks().inspect(|clocks| standing["clocks"] = json!(clocks.readings()));
            standing
        }));
        objects.extend(self.game.offer.clone().and_then(|offer| self.json(&Event::Offered(offer))));
        objects
    }

    pub(super) fn receive(&mut self, id: ConnectionId, text: &str) {
        let Some(sender) = self.sender(id) else { return };
        let object: Value = serde_json::from_str(text).unwrap_or_default();
        match (object["command"].as_str(), sender) {
            // A browser cannot see the WebSocket's own pings.
            (Some("ping"), _) => self.send(id, line(&json!({"event": "pong"}))),
            (_, Sender::Host)
                if let Some((bus, choices)) = self.bus.as_ref().zip(self.choices.as_ref())
                    && local::obey(&object, choices, &self.game, bus) => {}
            _ => match json::read_command(text) {
                Ok(Command::Quit) => self.disconnect(id),
                command => self.command(sender, command.unwrap_or_else(Command::Unreadable)),
            },
        }
    }

    fn sender(&self, id: ConnectionId) -> Option<Sender> {
        Some(match self.connections.get(&id)?.role {
            Role::Seat(player) => Sender::Player(player),
            Role::Watcher => Sender::Spectator(id),
            Role::Local => Sender::Host,
        })
    }

    fn command(&self, sender: Sender, command: Command) {
        if let Some(bus) = &self.bus {
            bus.on_behalf_of(sender).command(command);
        }
    }

    fn ids(&self, has_role: impl Fn(Role) -> bool) -> Vec<ConnectionId> {
        self.connections.iter().filter(|(_, it)| has_role(it.role)).map(|(&id, _)| id).collect()
    }

    /// A client whose queue is full is dropped.
    fn send(&mut self, id: ConnectionId, text: Utf8Bytes) {
        if self.connections.get(&id).is_some_and(|client| client.queue.try_send(text).is_err()) {
            self.disconnect(id);
        }
    }
}

fn line(object: &Value) -> Utf8Bytes {
    object.to_string().into()
}
