//! The manager's side of the Gomocup protocol: an outside gomoku engine as a bot.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use noughts_core::text::quoted;
use noughts_core::{Answer, Bot, BotFactory, BotObserver, Error, Result, Seating, Variant};
use noughts_host::outside::{Conversation, LineKind, ProgramSetup, Protocol, Stage};
use noughts_sdk::{Move, Position, Report};
use parking_lot::Mutex;

use super::starts_with_number;
use crate::rule::Rule;

/// Lets `gomocup:command=...` name a player.
pub const PROTOCOL: Protocol = Protocol {
    name: "gomocup",
    about: "A gomoku engine that speaks the Gomocup protocol.",
    example_command: "./pbrain-x",
    bot_factory: |setup| {
        let (rule, (first, prepared)) = (rule_of(&setup.variant)?, Default::default());
        Ok(Arc::new(GomocupFactory { setup: Arc::new(setup), rule, first, prepared }))
    },
};

/// What managers send as `time_left` when a match has no clock.
const NO_CLOCK: i32 = i32::MAX;
/// What the protocol allows after `END`.
const EXIT_TIME: Duration = Duration::from_secs(1);

struct GomocupFactory {
    setup: Arc<ProgramSetup>,
    rule: Rule,
    /// The engine that was started to check the board. The first game uses it.
    first: Mutex<Option<Engine>>,
    prepared: AtomicBool,
}

impl GomocupFactory {
    /// `ABOUT` is never sent, since some engines never answer it.
    fn start(&self, observer: &dyn BotObserver) -> Result<Engine> {
        let mut program = Conversation::open(&self.setup, Some("END\r"), EXIT_TIME)?;
        let request = match self.setup.variant.game.shape().board() {
            (columns, rows) if columns == rows => format!("START {columns}"),
            (columns, rows) => format!("RECTSTART {columns},{rows}"),
        };
        let timer = program.timer(Stage::Loading(0.0));
        send(&mut program, &request);
        program.read_answer(Stage::Loading(0.0), &timer, observer, |line| {
            let (word, rest) = split_reply(line);
            match word.as_str() {
                "OK" => Ok(LineKind::Answer(())),
                "MESSAGE" | "DEBUG" => Ok(LineKind::Message(rest)),
                "ERROR" | "UNKNOWN" => {
                    Err(Error::bad_input(format!("it refused `{request}`: {line}")))
                }
                _ => Ok(LineKind::Other),
            }
        })?;
        let loading_left = self.setup.loading().saturating_sub(timer.used());
        let (budget, clock) = (self.setup.budget, self.setup.clock.map(|clock| clock.seconds));
        let limits = [
            (
                "timeout_turn",
                Some(milliseconds(clock.map_or(budget.seconds, |it| it.min(budget.seconds)))),
            ),
            ("timeout_match", Some(clock.map_or(0, milliseconds))),
            ("max_memory", Some(budget.memory as u64)),
            ("rule", Some(self.rule.number as u64)),
            ("thread_num", Some(budget.threads as u64)),
            ("max_node", budget.nodes),
        ];
        for (key, value) in limits {
            value.inspect(|value| send(&mut program, &format!("INFO {key} {value}")));
        }
        Ok(Engine { program, known: Vec::new(), loading_left, answered: None })
    }
}

impl BotFactory for GomocupFactory {
    fn prepare(&self, observer: &dyn BotObserver) -> Result<()> {
        if !self.prepared.swap(true, Relaxed) {
            *self.first.lock() = Some(self.start(observer)?);
        }
        Ok(())
    }

    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let first = self.first.lock().take();
        Ok(Box::new(first.map_or_else(|| self.start(seating.observer), Ok)?))
    }
}

/// The protocol has no way to tell an engine of any other game.
fn rule_of(variant: &Variant) -> Result<Rule> {
    Rule::of(variant)?.ok_or_else(|| {
        Error::bad_input(format!(
            "a Gomocup engine knows only five in a row, for two players on a plain board, and {} is not that; use {}",
            quoted(&variant.recipe.name),
            Rule::VARIANTS
        ))
    })
}

fn milliseconds(seconds: f64) -> u64 {
    ((seconds * 1000.0) as u64).min(NO_CLOCK as u64)
}

fn send(program: &mut Conversation, lines: &str) {
    lines.lines().for_each(|line| program.send(&format!("{line}\r")));
}

/// The first word in capitals, and the rest.
fn split_reply(line: &str) -> (String, &str) {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    (line[..line.len() - rest.len()].to_ascii_uppercase(), rest.trim())
}

struct Engine {
    program: Conversation,
    /// The stones on the engine's own board, in order. Under these rules a move is its cell.
    known: Vec<Move>,
    /// Added to the time for the first move, since some engines load their tables only then.
    loading_left: Duration,
    /// When it last answered.
    answered: Option<Instant>,
}

impl Engine {
    fn cell(&self, mv: Move) -> String {
        let columns = self.program.setup.variant.game.shape().board().0 as Move;
        format!("{},{}", mv % columns, mv / columns)
    }

    /// The lines that ask for a move.
    fn request(&self, history: &[Move]) -> String {
        let owner = |ply: usize| 1 + (history.len() - ply) % 2;
        let stone = |(ply, &mv)| format!("{},{}\n", self.cell(mv), owner(ply));
        match history.strip_prefix(self.known.as_slice()) {
            Some([]) if history.is_empty() => "BEGIN".to_owned(),
            Some(&[mv]) => format!("TURN {}", self.cell(mv)),
            _ => {
                format!("BOARD\n{}DONE", history.iter().enumerate().map(stone).collect::<String>())
            }
        }
    }
}

impl Bot for Engine {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let _span = tracing::info_span!("search", number = position.history().len() + 1).entered();
        // Rapfi drops a word that comes just after its answer, while it still counts as thinking.
        const REST: Duration = Duration::from_millis(10);
        self.answered.inspect(|at| std::thread::sleep(REST.saturating_sub(at.elapsed())));
        let loading = std::mem::take(&mut self.loading_left);
        let (stage, clocks) =
            (self.program.moving(observer), self.program.setup.budget.time_left(observer));
        let timer = self.program.timer_with(stage, loading.as_secs_f64());
        let times = clocks.as_ref().map_or(format!("INFO time_left {NO_CLOCK}"), |time| {
            let [share, left] =
                [time.share, time.clocks[position.turn().unwrap_or_default()]].map(milliseconds);
            format!("INFO timeout_turn {share}\nINFO time_left {left}")
        });
        let request = format!("{times}\n{}", self.request(position.history()));
        send(&mut self.program, &request);
        let (setup, mut may_suggest) = (Arc::clone(&self.program.setup), true);
        let mv = loop {
            let read = |line: &str| read_move(line, &setup.variant, position);
            let (mv, is_made) = self.program.read_answer(stage, &timer, observer, |line| {
                let (word, rest) = split_reply(line);
                Ok(match word.as_str() {
                    "MESSAGE" | "DEBUG" => LineKind::Message(rest),
                    "ERROR" => return Err(Error::bot(format!("it refused to move: {line}"))),
                    // A move that the engine has not yet made on its own board.
                    "SUGGEST" if may_suggest => LineKind::Answer((read(rest)?, false)),
                    _ if starts_with_number(line) => LineKind::Answer((read(line)?, true)),
                    // This includes `UNKNOWN`, with which some engines answer `INFO`.
                    _ => LineKind::Other,
                })
            })?;
            if is_made {
                break mv;
            }
            let request = format!("PLAY {}", self.cell(mv));
            send(&mut self.program, &request);
            may_suggest = false;
        };
        self.answered = Some(Instant::now());
        self.known = [position.history(), &[mv]].concat();
        // What the first move takes past its budget counts as loading.
        let most = Duration::from_secs_f64(clocks.map_or(setup.budget.seconds, |time| time.share));
        let time = if loading.is_zero() { timer.used() } else { timer.used().min(most) };
        Ok(Answer::new(mv, Report::default(), time))
    }
}

#[cfg(fuzzing)]
pub fn read_engine_line(line: &str, variant: &Variant, position: &Position) {
    let _ = (split_reply(line), read_move(line, variant, position));
}

fn read_move(line: &str, variant: &Variant, position: &Position) -> Result<Move> {
    let wrong = |why: String| Error::bot(format!("it answered {}, {why}", quoted(line)));
    let number = |text: &str| text.trim().parse::<i64>().ok();
    let pair = line.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
    let (x, y) = pair.ok_or_else(|| wrong("which is not a cell as x,y".to_owned()))?;
    let illegal = |why| wrong(format!("an illegal move: {why}"));
    let (columns, rows) = variant.game.shape().board();
    if !(0..columns as i64).contains(&x) || !(0..rows as i64).contains(&y) {
        return Err(illegal(format!("it is off the board of {columns}x{rows}")));
    }
    let mv = (y * columns as i64 + x) as Move;
    if position.history().contains(&mv) {
        return Err(illegal(variant.notation.why_illegal(position, &position.describe(mv)?)?));
    }
    Ok(mv)
}
