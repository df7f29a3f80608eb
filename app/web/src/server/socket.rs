//! One client's WebSocket, and the limits past which it alone is dropped.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::{self, Receiver};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{self, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use super::Shared;
use super::hub::ConnectionId;
use crate::links::Role;
use crate::{HEARTBEAT, MAX_COMMAND_BYTES, MAX_SILENCE};

const MAX_WATCHERS: usize = 256;
/// One is the player's. The others have been replaced, and are closing.
const MAX_SOCKETS_FOR_A_SEAT: usize = 8;

/// Watchers hear of a move this much later, so that the player whose clock runs is served first.
const WATCHERS_DELAY: Duration = Duration::from_millis(10);

/// The lines that a client may be behind by.
const MAX_QUEUE: usize = 1024;
/// A client may send this many messages at once, and gets so many back each second and each move.
const BURST: f64 = 100.0;
const PER_SECOND: f64 = 20.0;
const PER_MOVE: f64 = 2.0;

/// Counts as one of a link's connections until it is dropped.
pub(super) struct Place {
    shared: Arc<Shared>,
    role: Role,
}

impl Place {
    pub(super) fn take(shared: &Arc<Shared>, role: Role) -> Option<Self> {
        let most = if role == Role::Watcher { MAX_WATCHERS } else { MAX_SOCKETS_FOR_A_SEAT };
        let sockets = &mut shared.hub.lock().sockets;
        (sockets.iter().filter(|&&other| other == role).count() < most).then(|| {
            sockets.push(role);
            Self { shared: Arc::clone(shared), role }
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let sockets = &mut self.shared.hub.lock().sockets;
        if let Some(index) = sockets.iter().position(|&role| role == self.role) {
            sockets.swap_remove(index);
        }
    }
}

pub(super) async fn run(stream: impl AsyncRead + AsyncWrite + Unpin, place: Place, name: String) {
    let config = WebSocketConfig::default()
        .read_buffer_size(MAX_COMMAND_BYTES)
        .max_frame_size(Some(MAX_COMMAND_BYTES))
        .max_message_size(Some(MAX_COMMAND_BYTES));
    let mut socket =
        WebSocketStream::from_raw_socket(stream, protocol::Role::Server, Some(config)).await;
    let (sender, queue) = mpsc::channel(MAX_QUEUE);
    let id = place.shared.hub.lock().connect(place.role, name, sender);
    let is_orderly = exchange(&mut socket, queue, &place, id).await.is_some();
    place.shared.hub.lock().disconnect(id);
    if is_orderly {
        let _ = timeout(HEARTBEAT, socket.close(None)).await;
    }
}

/// `None` if the client failed, or broke a limit.
async fn exchange(
    socket: &mut WebSocketStream<impl AsyncRead + AsyncWrite + Unpin>,
    mut queue: Receiver<Utf8Bytes>,
    Place { shared, role }: &Place,
    id: ConnectionId,
) -> Option<()> {
    let mut heartbeat = tokio::time::interval_at((Instant::now() + HEARTBEAT).into(), HEARTBEAT);
    let (mut heard, mut allowance, mut lines) = (Instant::now(), BURST, Vec::new());
    let mut moves = shared.hub.lock().moves_made;
    loop {
        let outgoing = tokio::select! {
            count = queue.recv_many(&mut lines, MAX_QUEUE) => match count {
                0 => return Some(()),
                _ => {
                    if *role == Role::Watcher {
                        tokio::time::sleep(WATCHERS_DELAY).await;
                        lines.extend(std::iter::from_fn(|| queue.try_recv().ok()));
                    }
                    lines.drain(..).map(Message::Text).collect()
                }
            },
            _ = heartbeat.tick() => vec![Message::Ping(Default::default())],
            () = tokio::time::sleep_until((heard + MAX_SILENCE).into()) => return None,
            message = socket.next() => {
                let (message, mut hub) = (message?.ok()?, shared.hub.lock());
                let earned = PER_SECOND * heard.elapsed().as_secs_f64() + PER_MOVE * (hub.moves_made - moves) as f64;
                (heard, moves) = (Instant::now(), hub.moves_made);
                allowance = BURST.min(allowance + earned);
                let text = match &message {
                    Message::Text(text) => text.as_str(),
                    Message::Binary(_) => return None,
                    Message::Close(_) => return Some(()),
                    _ => "",
                };
                let commands = text.lines().filter(|line| !line.trim().is_empty());
                allowance -= commands.clone().count().max(1) as f64;
                if allowance < 0.0 {
                    return None;
                }
                commands.for_each(|line| hub.receive(id, line));
                continue;
            }
        };
        let mut outgoing = futures_util::stream::iter(outgoing).map(Ok);
        timeout(MAX_SILENCE, socket.send_all(&mut outgoing)).await.ok()?.ok()?;
    }
}
