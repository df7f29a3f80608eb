//! A program written against the library's first release. It names every type, field and method
//! that the library takes from an internal crate, which `cargo semver-checks` does not follow.
#![allow(dead_code)]

use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts::sdk::{Analysis, Cell, Game, Lines, Move, MoveParts, Position, Report, Seat, Seats};
use noughts::*;

fn variant(variant: &Variant) -> Result<()> {
    let (_, notation): (&Game, &Notation) = (&variant.game, &variant.notation);
    let (mut position, played): (Position, Vec<Played>) = variant.after(["1,1"])?;
    let VariantInfo { name, title, summary, seats_own_marks, move_limit, .. } = variant.info();
    let _: ([String; 3], bool, usize) = ([name, title, summary], seats_own_marks, move_limit);
    let Played { seat, mv, parts, name, .. } = played[0].clone();
    let _: (Seat, Move, &MoveParts, String) = (seat, mv, &parts, name);
    let Frame { view, turn, legal, conclusion, .. } = Frame::of(&position)?;
    let _: (noughts::sdk::View, Option<Seat>, Option<Conclusion>) = (view, turn, conclusion);
    let Legal { mv, parts, .. } = &legal[0];
    let _: [String; 7] = [
        notation.name(parts),
        notation.move_name(&position, *mv)?,
        notation.cell_name(notation.parse_cell("0,0")?),
        notation.label(0, 0),
        notation.format(),
        notation.move_format(&legal),
        notation.why_illegal(&position, parts)?,
    ];
    let _: (&[String], bool, &str) =
        (notation.marks(), notation.marks_fall(), notation.axis_name(0));
    let _: Option<String> = notation.example(&legal);
    let _ = [
        Style::Numbers,
        Style::RowCol,
        Style::Letters,
        notation.style().or_numbers(notation.shape()),
    ];
    let mv: Move = Notation::new(Style::RowCol, &variant.game).parse(&position, "0,0")?;
    Played::make(&mut position, mv, notation)?;
    Ok(())
}

fn table(table: &Table) {
    let Table { version, variant, players, opening, seed, seats_fixed, substitute, .. } =
        table.clone();
    let _: (u32, Notation, Vec<Played>, u64, bool, Option<String>) =
        (version, variant.notation, opening, seed, seats_fixed, substitute);
    let Player { id, name, is_human, handed_over, symbol, .. } = players[0].clone();
    let _: (PlayerId, String, bool, bool, Option<String>) =
        (id, name, is_human, handed_over, symbol);
    let _: (Vec<String>, bool, bool, &str, String) =
        (table.names(), table.has_human(), table.can_hand_over(), table.symbol(0), table.title(0));
}

fn conclusion(conclusion: &Conclusion, frame: &Frame) {
    let _: (Seats, Option<Seat>, bool) =
        (conclusion.winners, conclusion.loser(), conclusion.is_forfeit());
    let _: (bool, Vec<Cell>) = (frame.has_word("pass"), frame.winning_cells().collect());
    let _ = [
        Reason::Rules,
        Reason::Repetition,
        Reason::MoveLimit,
        Reason::Resigned { seat: 0 },
        Reason::Forfeit { seat: 0, detail: String::new() },
        conclusion.reason.clone(),
    ];
}

fn messages(turn: TurnId, analysis: Analysis, lines: Arc<Lines>) -> (Vec<Command>, Vec<Notice>) {
    let errors = [Error::bad_input(""), Error::bot(""), Error::rules(""), Error::system("")];
    let _ = [ErrorKind::BadInput, ErrorKind::Bot, ErrorKind::Rules, errors[0].kind];
    let _ = [Sender::Host, Sender::Player(0), Sender::Spectator(0)];
    let error = Error::new(ErrorKind::System, errors[0].message.clone()).at("here").and("more");
    let (text, report) = (String::new, Report::default());
    let commands = vec![
        Command::Move(text()),
        Command::Answer { turn, reply: Ok(Answer::new(0, report, Duration::ZERO)) },
        Command::Unreadable(text()),
        Command::Undo,
        Command::Resign,
        Command::HandOver,
        Command::Restart { first: None },
        Command::Retry,
        Command::Forfeit,
        Command::Quit,
        Command::Abort(error),
    ];
    let notices = vec![
        Notice::Progress { turn, report },
        Notice::Output { player: text(), text: text() },
        Notice::HintWanted,
        Notice::Hint { turn, mv: 0, report },
        Notice::AnalysisWanted(turn),
        Notice::Analysis { turn, found: Ok(analysis) },
        Notice::ThreatsWanted(turn),
        Notice::Threats { turn, found: Ok(vec![(0, Threat::Wins(0)), (0, Threat::Loses)]) },
        Notice::LinesWanted,
        Notice::Lines(lines),
        Notice::Waiting(text()),
        Notice::Info(text()),
        Notice::Failed(text()),
    ];
    (commands, notices)
}

struct Follower(Tracker);

impl Listener for Follower {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.0.follow(event);
        let _: (Vec<Move>, Vec<String>, bool) =
            (self.0.history(), self.0.move_names(), self.0.is_now(0));
        let _: (&Option<Arc<Table>>, &Option<Arc<Turn>>, &[Played]) =
            (&self.0.table, &self.0.turn, &self.0.moves);
        match event {
            Event::Started(new) | Event::HandedOver(new) => table(new),
            Event::Turn(_)
                if let Some((table, Turn { id: _, seat, frame, .. })) = self.0.human_turn() =>
            {
                let name = table.variant.notation.name(&frame.legal[0].parts);
                bus.on_behalf_of(Sender::Player(table.players[*seat].id))
                    .command(Command::Move(name));
            }
            Event::Moved { played: _, answer: Some(Answer { mv, report, time, limit, .. }) } => {
                let _: (Move, Report, Duration, Option<Duration>) = (*mv, *report, *time, *limit);
            }
            Event::Rejected { sender: _, reason } | Event::Paused { seat: _, detail: reason } => {
                panic!("{reason}")
            }
            Event::Undone { count: _ } | Event::Stopped { error: _ } => {}
            Event::Ended { conclusion: ended, frame } => {
                conclusion(ended, frame);
                bus.command(Command::Quit);
            }
            _ => {}
        }
    }

    fn notice(&mut self, _: &Notice, bus: &Publisher) {
        let _: bool = bus.is_outdated();
    }

    fn tick(&mut self, _: Instant, bus: &Publisher) {
        bus.wake();
    }

    fn settle(&mut self, _: &Publisher) {}

    fn drain(&mut self, bus: &Publisher) {
        bus.notice(Notice::Info("done".into()));
    }
}

pub fn main() -> Result<()> {
    let engine = Engine::new();
    variant(&*engine.variant("3x3")?)?;
    let game = engine.new_match(engine.variant("3x3")?).human("Ada").bot("random")?;
    let Timings { ticks_fired, ticks_handled, slowest_tick, slowest_search, .. } =
        game.listener(Follower(Tracker::default())).run()?;
    let _: ([u64; 2], [Duration; 2]) =
        ([ticks_fired, ticks_handled], [slowest_tick, slowest_search]);
    Ok(())
}
