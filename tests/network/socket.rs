//! A client such as anyone could write.
#![allow(dead_code, reason = "the tests and the benchmark each use a part of this")]

use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, HandshakeError, Message, WebSocket};

pub struct Socket(pub WebSocket<TcpStream>);

impl Socket {
    pub fn open(link: &str) -> Self {
        Self::with_headers(link, &[]).unwrap()
    }

    /// The error is the status of the refusal.
    pub fn with_headers(link: &str, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let mut request = link.replacen("http", "ws", 1).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let stream = TcpStream::connect(request.uri().authority().unwrap().as_str()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(HandshakeError::Failure(tungstenite::Error::Http(answer))) => {
                Err(answer.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }

    /// It may have been dropped already.
    pub fn send(&mut self, text: &str) {
        let _ = self.0.send(Message::text(text));
    }

    /// `None` once the connection has ended.
    pub fn text(&mut self) -> Option<String> {
        loop {
            match self.0.read() {
                Ok(Message::Text(text)) => return Some(text.to_string()),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error))
                    if error.kind() == std::io::ErrorKind::WouldBlock =>
                {
                    panic!("the host says nothing")
                }
                Err(_) => return None,
            }
        }
    }

    #[track_caller]
    pub fn event(&mut self, kind: &str) -> Value {
        let start = format!(r#"{{"event":"{kind}""#);
        let found = std::iter::from_fn(|| self.text()).find(|text| text.starts_with(&start));
        serde_json::from_str(&found.expect(kind)).unwrap()
    }

    /// All that comes until the connection ends.
    pub fn rest(mut self) -> String {
        std::iter::from_fn(|| self.text()).collect()
    }
}
