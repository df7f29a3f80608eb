//! The manager's side of the Gomocup protocol: an outside gomoku engine as a bot.

use std::sync::{Arc, Mutex, PoisonError};

use noughts_core::text::quoted;
use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Error, ErrorKind, Result, Seating, Variant,
};
use noughts_sdk::{Move, Position, Positional, Report};

use super::Terms;
use super::conversation::{Conversation, Heard, Stage};

/// What managers send as `time_left` when a match has no clock.
const NO_CLOCK: i32 = i32::MAX;

pub(super) struct GomocupFactory {
    terms: Arc<Terms>,
    exact: bool,
    /// The start that showed whether it accepts the board, and what it said then. The first game takes it.
    first: Mutex<Option<(Result<Conversation>, Transcript)>>,
}

impl GomocupFactory {
    /// A refusal is known here, before any play.
    pub(super) fn new(terms: Terms) -> Result<Self> {
        let factory = Self {
            exact: is_exact(&terms.variant)?,
            terms: Arc::new(terms),
            first: Mutex::default(),
        };
        let transcript = Transcript::default();
        match factory.start(&transcript) {
            Err(refusal @ Error { kind: ErrorKind::BadInput, .. }) => Err(refusal),
            started => Ok(Self { first: Mutex::new(Some((started, transcript))), ..factory }),
        }
    }

    /// `ABOUT` is never sent, since some engines never answer it.
    fn start(&self, observer: &dyn BotObserver) -> Result<Conversation> {
        let mut talk = Conversation::open(&self.terms, Some("END\r"))?;
        let request = match self.terms.variant.game.shape().board() {
            (columns, rows) if columns == rows => format!("START {columns}"),
            (columns, rows) => format!("RECTSTART {columns},{rows}"),
        };
        let timer = talk.timer(Stage::Loading(0.0));
        say(&mut talk, &request);
        talk.listen(Stage::Loading(0.0), &timer, observer, |line| match Reply::of(line) {
            Reply::Ok => Ok(Heard::Answer(())),
            Reply::Remark(text) => Ok(Heard::Remark(text)),
            Reply::Refusal => Err(Error::bad_input(format!("it refused `{request}`: {line}"))),
            Reply::Other => Ok(Heard::Stray),
        })?;
        let budget = self.terms.budget;
        let limits = [
            ("timeout_turn", Some(((budget.seconds * 1000.0) as u64).min(NO_CLOCK as u64))),
            ("timeout_match", Some(0)),
            ("max_memory", Some(budget.memory as u64)),
            ("rule", Some(self.exact.into())),
            ("thread_num", Some(budget.threads as u64)),
            ("max_node", budget.nodes),
        ];
        for (key, value) in limits {
            value.inspect(|value| say(&mut talk, &format!("INFO {key} {value}")));
        }
        Ok(talk)
    }
}

impl BotFactory for GomocupFactory {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let first = self.first.lock().unwrap_or_else(PoisonError::into_inner).take();
        let talk = match first {
            Some((started, Transcript(lines))) => {
                let lines = lines.into_inner().unwrap_or_else(PoisonError::into_inner);
                lines.iter().for_each(|line| seating.observer.print(line));
                started?
            }
            None => self.start(seating.observer)?,
        };
        Ok(Box::new(Engine { talk, known: Vec::new() }))
    }
}

/// The protocol has no way to tell an engine of any other game.
fn is_exact(variant: &Variant) -> Result<bool> {
    let game = &variant.game;
    let is_open = Position::start(game)?.moves()?.len() == game.shape().cells();
    match game.positional() {
        Some(Positional { length: 5, gravity: false, misere: false, wrap: false, exact })
            if is_open && game.seats() == 2 && game.shape().sizes().len() == 2 =>
        {
            Ok(exact)
        }
        _ => Err(Error::bad_input(format!(
            "a Gomocup engine knows only five in a row, for two players on a plain board, and {} is not that; use `gomoku` or `gomoku-exact`",
            quoted(&variant.recipe.name)
        ))),
    }
}

fn say(talk: &mut Conversation, line: &str) {
    talk.send(&format!("{line}\r"));
}

enum Reply<'a> {
    Ok,
    Remark(&'a str),
    Refusal,
    Other,
}

impl<'a> Reply<'a> {
    fn of(line: &'a str) -> Self {
        let (word, rest) =
            line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        match word.to_ascii_uppercase().as_str() {
            "OK" => Self::Ok,
            "MESSAGE" | "DEBUG" => Self::Remark(rest.trim()),
            "ERROR" | "UNKNOWN" => Self::Refusal,
            _ => Self::Other,
        }
    }
}

struct Engine {
    talk: Conversation,
    /// The stones on the engine's own board, in order. Under `positional/1` a move is its cell.
    known: Vec<Move>,
}

impl Engine {
    fn request(&self, history: &[Move]) -> Vec<String> {
        let columns = self.talk.terms.variant.game.shape().board().0 as Move;
        let cell = |mv: Move| format!("{},{}", mv % columns, mv / columns);
        match history.strip_prefix(self.known.as_slice()) {
            Some([]) if history.is_empty() => vec!["BEGIN".to_owned()],
            Some(&[mv]) => vec![format!("TURN {}", cell(mv))],
            _ => {
                let owner = |ply: usize| 1 + (history.len() - ply) % 2;
                let stones = history
                    .iter()
                    .enumerate()
                    .map(|(ply, &mv)| format!("{},{}", cell(mv), owner(ply)));
                std::iter::once("BOARD".to_owned())
                    .chain(stones)
                    .chain(["DONE".to_owned()])
                    .collect()
            }
        }
    }
}

impl Bot for Engine {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let _span = tracing::info_span!("search", number = position.history().len() + 1).entered();
        let timer = self.talk.timer(Stage::Moving);
        say(&mut self.talk, &format!("INFO time_left {NO_CLOCK}"));
        for line in self.request(position.history()) {
            say(&mut self.talk, &line);
        }
        let variant = Arc::clone(&self.talk.terms.variant);
        let mv =
            self.talk.listen(Stage::Moving, &timer, observer, |line| match Reply::of(line) {
                Reply::Remark(text) => Ok(Heard::Remark(text)),
                Reply::Refusal => Err(Error::bot(format!("it refused to move: {line}"))),
                _ if line.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => {
                    read_move(line, &variant, position).map(Heard::Answer)
                }
                Reply::Ok | Reply::Other => Ok(Heard::Stray),
            })?;
        self.known = [position.history(), &[mv]].concat();
        Ok(Answer { mv, report: Report::default(), time: timer.used() })
    }
}

#[cfg(fuzzing)]
pub fn read_engine_line(line: &str, variant: &Variant, position: &Position) {
    let _ = (Reply::of(line), read_move(line, variant, position));
}

fn read_move(line: &str, variant: &Variant, position: &Position) -> Result<Move> {
    let wrong = |why: String| Error::bot(format!("it answered {}, {why}", quoted(line)));
    let number = |text: &str| text.trim().parse::<i64>().ok();
    let pair = line.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
    let (x, y) = pair.ok_or_else(|| wrong("which is not a cell as x,y".to_owned()))?;
    let shape = variant.game.shape();
    let (columns, rows) = shape.board();
    let cell =
        usize::try_from(x).ok().zip(usize::try_from(y).ok()).and_then(|(x, y)| shape.cell(&[x, y]));
    let mv = cell
        .ok_or_else(|| wrong(format!("an illegal move: it is off the board of {columns}x{rows}")))?
        as Move;
    if position.history().contains(&mv) {
        return Err(wrong(format!(
            "an illegal move: {}",
            variant.notation.why_illegal(position, &position.describe(mv)?)?
        )));
    }
    Ok(mv)
}

/// Keeps what an engine prints before anyone watches it.
#[derive(Default)]
struct Transcript(Mutex<Vec<String>>);

impl BotObserver for Transcript {
    fn print(&self, text: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(text.to_owned());
    }
}
