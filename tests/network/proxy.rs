//! Stands between a client and its host, and delays, cuts or stalls what passes.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub enum Mode {
    #[default]
    Open,
    /// Each small piece waits this long.
    Delayed(Duration),
    /// Bytes wait, and neither end hears that the other has closed.
    Stalled,
    /// Connections are closed as they come.
    Cut,
}

#[derive(Default)]
struct State {
    mode: Mode,
    streams: Vec<TcpStream>,
}

pub struct Proxy {
    pub link: String,
    state: Arc<Mutex<State>>,
}

impl Proxy {
    pub fn to(link: &str) -> Self {
        let (address, token) = crate::parts(link);
        let (listener, address) = (TcpListener::bind("127.0.0.1:0").unwrap(), address.to_owned());
        let link = format!("http://{}/some/path/{token}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State::default()));
        let shared = Arc::clone(&state);
        std::thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut state = shared.lock().unwrap();
                let (Mode::Open | Mode::Delayed(_)) = state.mode else { continue };
                let Ok(far) = TcpStream::connect(&address) else { continue };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    let [from, to, kept] = [from, to, to].map(|it| it.try_clone().unwrap());
                    let shared = Arc::clone(&shared);
                    state.streams.push(kept);
                    std::thread::spawn(move || pass(from, to, &shared));
                }
            }
        });
        Self { link, state }
    }

    pub fn set(&self, mode: Mode) {
        let mut state = self.state.lock().unwrap();
        if let Mode::Cut = mode {
            state.streams.drain(..).for_each(|stream| _ = stream.shutdown(Shutdown::Both));
        }
        state.mode = mode;
    }
}

fn pass(mut from: TcpStream, mut to: TcpStream, state: &Mutex<State>) {
    let (mut piece, mode) = ([0; 100], || state.lock().unwrap().mode);
    loop {
        let count = from.read(&mut piece).unwrap_or(0);
        while let Mode::Stalled = mode() {
            std::thread::sleep(Duration::from_millis(10));
        }
        if let Mode::Delayed(time) = mode() {
            std::thread::sleep(time);
        }
        if count == 0 || to.write_all(&piece[..count]).is_err() {
            let _ = to.shutdown(Shutdown::Both);
            return;
        }
    }
}
