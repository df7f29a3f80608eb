//! The client of `join`: a stand-in for the host's match, which connects again by itself.

use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use hyper::{StatusCode, Uri};
use noughts_core::json::{self, EventReader};
use noughts_core::text::printable;
use noughts_core::{Command, Driver, Error, Event, Notice, Publisher, Result, Sender, TurnId};
use noughts_sdk::Seat;
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::MAX_SILENCE;

/// Room for the largest board, or the longest game.
const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// A host that sends more events than this before they are drawn is made to wait.
const MAX_BACKLOG: usize = 16;
/// The wait before each next attempt doubles from the first of these to the second.
const RETRY_WAITS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(2)];

/// A move that is out of turn waits this long, since its turn may be on the way.
const EARLY_MOVE: Duration = Duration::from_millis(100);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;
/// A command, and the connection that it is for, counted from 1.
type Outgoing = (u64, String);

pub struct Client {
    /// Each with its connection.
    events: mpsc::Receiver<(u64, Event)>,
    commands: UnboundedSender<Outgoing>,
    /// `None` while offline.
    connection: Option<u64>,
    seat: Option<Seat>,
    turn: Option<TurnId>,
    is_own_turn: bool,
    early_move: Option<(Instant, Command)>,
}

impl Client {
    /// It connects in the background. If the first attempt fails, the match stops with that error.
    pub fn start(link: &str, name: &str, bus: Publisher) -> Result<Self> {
        let ((sender, events), (commands, outgoing)) =
            (mpsc::channel(MAX_BACKLOG), mpsc::unbounded_channel());
        let link = Link {
            address: socket_address(link, name)?,
            bus,
            events: sender,
            outgoing,
            connection: 0,
            is_over: false,
        };
        crate::spawn(link.run())?;
        let (connection, seat, turn, is_own_turn, early_move) = Default::default();
        Ok(Self { events, commands, connection, seat, turn, is_own_turn, early_move })
    }

    /// Gives the refusal, if it cannot be sent.
    fn send(&self, command: Command) -> Option<Event> {
        let refusal = |reason: &str| {
            Some(Event::Rejected { sender: Sender::Host, reason: reason.to_owned() })
        };
        let command = match (command, self.turn) {
            (Command::Unreadable(why), _) => return refusal(&why),
            (Command::Move(name), Some(turn)) => Command::MoveAt { turn, name },
            (command, _) => command,
        };
        match (self.connection, json::command(&command).map(|object| object.to_string())) {
            (None, _) => refusal("you are offline, so that was not sent"),
            (_, None) => refusal("only the host can do that"),
            (_, Some(text)) if text.len() > crate::MAX_COMMAND_BYTES => {
                refusal("that is too long for a move")
            }
            (Some(connection), Some(text)) => {
                let _ = self.commands.send((connection, text));
                None
            }
        }
    }

    fn follow(&mut self, connection: u64, event: &Event) {
        self.is_own_turn &= !event.changes_game();
        match event {
            Event::Joined { seat } => {
                (self.connection, self.seat, self.turn) = (Some(connection), *seat, None)
            }
            Event::Offline => self.connection = None,
            Event::Turn(turn) => {
                (self.turn, self.is_own_turn) = (Some(turn.id), self.seat == Some(turn.seat))
            }
            _ => {}
        }
    }
}

impl Driver for Client {
    fn init(&mut self) -> Vec<Event> {
        Vec::new()
    }

    fn tick(&mut self, _: Sender, command: Command) -> Vec<Event> {
        let earlier = self.early_move.take().and_then(|(_, early)| self.send(early));
        let event = match command {
            Command::Quit => Some(Event::Stopped { error: None }),
            Command::Abort(error) => Some(Event::Stopped { error: Some(error) }),
            Command::Move(_) if !self.is_own_turn && self.connection.is_some() => {
                self.early_move = Some((Instant::now(), command));
                None
            }
            _ => self.send(command),
        };
        earlier.into_iter().chain(event).collect()
    }

    fn poll(&mut self) -> Vec<Event> {
        let is_due = self.is_own_turn || self.connection.is_none();
        let early = self.early_move.take_if(|(since, _)| is_due || since.elapsed() > EARLY_MOVE);
        let mut events = Vec::from_iter(early.and_then(|(_, early)| self.send(early)));
        if let Ok((connection, event)) = self.events.try_recv() {
            self.follow(connection, &event);
            events.push(event);
        }
        events
    }
}

fn socket_address(link: &str, name: &str) -> Result<Uri> {
    let (scheme, rest) = link.trim().split_once("://").unwrap_or_default();
    let scheme = match scheme.to_lowercase().as_str() {
        "http" | "ws" => "ws",
        "https" | "wss" => "wss",
        _ => "",
    };
    let place = rest.split(['?', '#']).next().unwrap_or_default();
    let name: String = form_urlencoded::byte_serialize(name.as_bytes()).collect();
    let address = format!("{scheme}://{place}?name={name}").parse::<Uri>().ok();
    // The link may hold a token, so no message repeats it.
    address.filter(|address| !scheme.is_empty() && address.path().len() > 1).ok_or_else(|| {
        Error::bad_input(
            "that is not a link to a game; give the whole of it, as in http://192.168.1.5:4380/...",
        )
    })
}

/// The network's side of a client.
struct Link {
    address: Uri,
    bus: Publisher,
    events: mpsc::Sender<(u64, Event)>,
    outgoing: UnboundedReceiver<Outgoing>,
    connection: u64,
    /// The last game that it heard of has ended.
    is_over: bool,
}

/// Why a connection is not used any more.
enum End {
    /// It may work again.
    Lost(String),
    Stop(Option<Error>),
}

impl Link {
    async fn run(mut self) {
        let (mut wait, mut has_joined) = (RETRY_WAITS[0], false);
        let error = loop {
            let (mut is_online, end) = (false, self.connect().await);
            let end = match end {
                Ok(socket) => self.exchange(socket, &mut is_online).await,
                Err(end) => end,
            };
            has_joined |= is_online;
            match end {
                End::Stop(error) => break error,
                End::Lost(why) if !has_joined => {
                    let place = self.address.authority().map(|it| it.as_str()).unwrap_or_default();
                    let advice = "check the link, that the host is running, and that no firewall is in the way";
                    break Some(Error::system(format!(
                        "no game answers at {place} ({}); {advice}",
                        printable(&why)
                    )));
                }
                End::Lost(_) if is_online => {
                    self.deliver(Event::Offline).await;
                    wait = RETRY_WAITS[0];
                }
                End::Lost(_) => wait = RETRY_WAITS[1].min(2 * wait),
            }
            tokio::time::sleep(wait).await;
        };
        self.deliver(Event::Stopped { error }).await;
    }

    async fn connect(&mut self) -> std::result::Result<Socket, End> {
        self.connection += 1;
        let config = WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE_BYTES));
        match timeout(MAX_SILENCE, connect_async_with_config(&self.address, Some(config), true))
            .await
        {
            Ok(Ok((socket, _))) => Ok(socket),
            Ok(Err(tungstenite::Error::Http(answer)))
                if answer.status() == StatusCode::NOT_FOUND =>
            {
                Err(End::Stop(Some(Error::bad_input(
                    "no game has this link; ask the host for it again",
                ))))
            }
            Ok(Err(error)) => Err(End::Lost(error.to_string())),
            Err(_) => Err(End::Lost("it took too long".to_owned())),
        }
    }

    async fn exchange(&mut self, mut socket: Socket, is_online: &mut bool) -> End {
        let (mut reader, mut heard) = (EventReader::default(), tokio::time::Instant::now());
        loop {
            let message = tokio::select! {
                message = socket.next() => message,
                () = tokio::time::sleep_until(heard + MAX_SILENCE) => return End::Lost("it says nothing".into()),
                Some((connection, text)) = self.outgoing.recv() => {
                    // What was meant for an earlier connection is never sent on a later one.
                    if connection == self.connection {
                        let _ = timeout(MAX_SILENCE, socket.send(Message::text(text))).await;
                    }
                    continue;
                }
            };
            match message {
                Some(Ok(Message::Text(text))) => {
                    if let Some(end) = self.read(&text, &mut reader, is_online).await {
                        return end;
                    }
                }
                Some(Ok(_)) => {}
                Some(Err(error)) => return End::Lost(error.to_string()),
                None => return End::Lost("it closed the connection".into()),
            }
            heard = tokio::time::Instant::now();
        }
    }

    async fn read(
        &mut self,
        text: &str,
        reader: &mut EventReader,
        is_online: &mut bool,
    ) -> Option<End> {
        let object: Value = serde_json::from_str(text).unwrap_or_default();
        match object["event"].as_str() {
            Some("replaced") => {
                return Some(End::Stop(Some(Error::system(
                    "this link was opened somewhere else, which now has the seat",
                ))));
            }
            Some("closed") if self.is_over => {
                self.bus.notice(Notice::Info("The host has left.".into()));
                return Some(End::Stop(None));
            }
            Some("closed") => {
                let news = "The host has stopped. If they resume the game, it goes on here.";
                self.bus.notice(Notice::Info(news.into()));
            }
            _ => {}
        }
        let event = match reader.read(object) {
            Ok(event) => event?,
            Err(why) => {
                let why = printable(&why[..why.floor_char_boundary(200)]);
                return Some(End::Stop(Some(Error::system(format!(
                    "the host sent something that is no part of a game: {why}"
                )))));
            }
        };
        *is_online |= matches!(event, Event::Joined { .. });
        if let Event::Started(_) | Event::Ended { .. } = event {
            self.is_over = matches!(event, Event::Ended { .. });
        }
        if let Some(lines) = reader.lines.take() {
            self.bus.notice(Notice::Lines(lines.into()));
        }
        self.deliver(event).await;
        None
    }

    async fn deliver(&self, event: Event) {
        let _ = self.events.send((self.connection, event)).await;
        self.bus.wake();
    }
}
