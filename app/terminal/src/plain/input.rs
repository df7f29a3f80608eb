//! Asks questions, and turns typed lines into commands.

use itertools::Itertools;
use noughts_core::text::printable;
use noughts_core::{Command, Event, Listener, Notice, Publisher, Sender, Tracker};

use super::{echo, paragraph};
use crate::lines::{self, InputThread, write_or_quit};

const RELOAD: &str = "Fix the script, then press Enter to reload it, or type forfeit or quit: ";
const COMMANDS: &str = "\
  undo     take back your last move
  hint     ask what to play
  moves    list the legal moves
  resign   give up this game
  handover give up, and let a bot take your seat, if three or more play
  help     show this
  quit     leave
";

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Move,
    Again,
    Reload,
}

pub(super) struct Input {
    reader: InputThread,
    game: Tracker,
    endless: bool,
    /// What the next line answers.
    question: Option<Question>,
    /// The question has not been printed yet.
    due: bool,
    /// The question waits, so that the hint comes before it.
    hint_pending: bool,
    introduced: bool,
}

impl Input {
    pub(super) fn new(reader: InputThread, endless: bool) -> Self {
        let (game, question, due, hint_pending, introduced) = Default::default();
        Self { reader, game, endless, question, due, hint_pending, introduced }
    }

    fn prompt(&mut self, question: Question) -> String {
        let Some((table, turn)) = self.game.human_turn() else {
            return if question == Question::Reload { RELOAD } else { "Play again? (y/n) " }.into();
        };
        let prompt = format!("{}, your move: ", printable(&table.title(turn.seat)));
        if std::mem::replace(&mut self.introduced, true) {
            return prompt;
        }
        format!("{}Or type undo, hint, resign, help or quit.\n{prompt}", self.how_to_move())
    }

    fn how_to_move(&self) -> String {
        let Some((table, turn)) = self.game.human_turn() else { return String::new() };
        let (notation, legal) = (&table.variant.notation, &turn.frame.legal);
        let (format, example) = (notation.move_format(legal), notation.example(legal));
        paragraph(&format!("Type a move as {format}. For example: {}", example.unwrap_or_default()))
    }

    fn answer(&mut self, question: Question, text: String, bus: &Publisher) {
        let turn = self.game.turn.as_ref();
        let command = match (question, text.to_lowercase().as_str()) {
            // A move that is a word comes before a command of the same name.
            (Question::Move, word) if turn.is_some_and(|turn| turn.frame.has_word(word)) => {
                Command::Move(text)
            }
            (_, "quit" | "exit") | (Question::Again, "n" | "no" | "q") => Command::Quit,
            (_, "undo") => Command::Undo,
            (_, "resign") => Command::Resign,
            (Question::Move, "handover") => Command::HandOver,
            (Question::Again, "y" | "yes" | "") => Command::Restart { first: None },
            (Question::Again, _) => {
                return self.say("Type y for another game, or n to leave.\n", bus);
            }
            (Question::Reload, "" | "r" | "reload" | "y" | "yes") => Command::Retry,
            (Question::Reload, "f" | "forfeit" | "n" | "no") => Command::Forfeit,
            (Question::Reload, _) => return self.say("", bus),
            (Question::Move, "") => return self.say(&self.how_to_move(), bus),
            (Question::Move, "help" | "?") => return self.say(&self.help(), bus),
            (Question::Move, "moves") => return self.say(&self.legal_moves(), bus),
            (Question::Move, "hint") => {
                (self.hint_pending, self.due) = (true, true);
                return bus.notice(Notice::HintWanted);
            }
            (Question::Move, _) => Command::Move(text),
        };
        bus.command(command);
    }

    /// Answers by itself, and asks again.
    fn say(&mut self, text: &str, bus: &Publisher) {
        write_or_quit(text, bus);
        self.due = true;
    }

    fn help(&self) -> String {
        let summary = self.game.table.as_ref().map_or("", |table| &table.variant.summary);
        format!("{}{}  {COMMANDS}", paragraph(summary), self.how_to_move())
    }

    fn legal_moves(&self) -> String {
        let Some((table, turn)) = self.game.human_turn() else { return String::new() };
        let mut names = turn.frame.legal.iter().map(|it| table.variant.notation.name(&it.parts));
        paragraph(&names.join(" "))
    }
}

impl Listener for Input {
    fn event(&mut self, event: &Event, _: &Publisher) {
        self.game.follow(event);
        lines::note_progress(event);
        self.question = match event {
            Event::Turn(_) if self.game.human_turn().is_some() => Some(Question::Move),
            Event::Paused { .. } => Some(Question::Reload),
            Event::Ended { .. } if !self.endless => Some(Question::Again),
            Event::Rejected { sender: Sender::Host, .. } => self.question,
            Event::Rejected { .. } => return,
            _ => None,
        };
        self.due = true;
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        if let Notice::Hint { .. } | Notice::Failed(_) = notice {
            self.hint_pending = false;
        }
    }

    fn settle(&mut self, bus: &Publisher) {
        let Some(question) = self.question else { return };
        if let Some(line) = self.reader.take() {
            write_or_quit(&echo(&line), bus);
            self.due = false;
            match line {
                Ok(text) => self.answer(question, text, bus),
                Err(Command::Quit) if question == Question::Reload => bus.command(Command::Forfeit),
                Err(command) => bus.command(command),
            }
        }
        if self.due && !self.hint_pending {
            self.due = false;
            write_or_quit(&self.prompt(question), bus);
            self.reader.request();
        }
    }
}
