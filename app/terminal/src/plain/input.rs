//! Asks questions, and turns typed lines into commands.

use std::io::IsTerminal;

use itertools::Itertools;
use noughts_core::text::printable;
use noughts_core::{
    Command, Event, Listener, Next, Notice, OfferKind, Player, Publisher, Purpose, Sender, Table,
    Tracker,
};

use super::{echo, paragraph};
use crate::lines::{self, InputThread, write_or_quit};

const RELOAD: &str = "Fix the script, then press Enter to reload it, or type forfeit or quit: ";
const COMMANDS: &str = "\
  undo     take back your last move
  redo     make it again
  hint     ask what to play
  moves    list the legal moves
  resign   give up this game
  draw     offer a draw; `accept` or `decline` answers an offer
  handover give up, and let a bot take your seat, if three or more play
  menu     go to the start menu
  help     show this
  quit     leave
";

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Move,
    Again,
    Reload,
    /// In a hosted game: nothing is asked, but a command may come.
    Nothing,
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
    is_over: bool,
}

impl Input {
    pub(super) fn new(reader: InputThread, endless: bool) -> Self {
        let (game, question, due, hint_pending, introduced, is_over) = Default::default();
        Self { reader, game, endless, question, due, hint_pending, introduced, is_over }
    }

    fn prompt(&mut self, question: Question) -> String {
        if question == Question::Nothing {
            return String::new();
        }
        let Some((table, turn)) = self.game.human_turn() else {
            return match question {
                Question::Reload => RELOAD,
                _ if self.is_hosted() => "Play again? (y/n) ",
                _ if self.is_puzzle() => "Another puzzle? (y/n) Or type undo, review or menu: ",
                _ => "Play again? (y/n) Or type review or menu: ",
            }
            .into();
        };
        if let Some(offer) =
            self.game.offer_to_answer().filter(|offer| !offer.waiting.contains(&turn.seat))
        {
            return format!("{}, accept or decline: ", printable(&table.title(offer.waiting[0])));
        }
        let prompt = format!("{}, your move: ", printable(&table.title(turn.seat)));
        if std::mem::replace(&mut self.introduced, true) {
            return prompt;
        }
        let other = if table.is_hosted { "draw" } else { "hint" };
        format!("{}Or type undo, {other}, resign, help or quit.\n{prompt}", self.how_to_move())
    }

    fn how_to_move(&self) -> String {
        let Some((table, turn)) = self.game.human_turn() else { return String::new() };
        let (notation, legal) = (&table.variant.notation, &turn.frame.legal);
        let (format, example) = (notation.move_format(legal), notation.example(legal));
        paragraph(&format!("Type a move as {format}. For example: {}", example.unwrap_or_default()))
    }

    fn answer(&mut self, question: Question, text: String, bus: &Publisher) {
        let (turn, is_hosted) = (self.game.turn.as_ref(), self.is_hosted());
        let leave = |next| {
            bus.notice(Notice::Leaving(next));
            Command::Quit
        };
        let command = match (question, text.to_lowercase().as_str()) {
            // A move that is a word comes before a command of the same name.
            (Question::Move, word) if turn.is_some_and(|turn| turn.frame.has_word(word)) => {
                Command::Move(text)
            }
            (_, "quit" | "exit") | (Question::Again, "n" | "no" | "q") => Command::Quit,
            (_, "draw") => Command::Draw,
            (_, "accept") if let Some(offer) = self.game.offer_to_answer() => match offer.kind {
                OfferKind::Undo => Command::Undo,
                OfferKind::Draw => Command::Draw,
                _ => Command::Restart { first: None },
            },
            (_, "decline") => Command::Decline,
            (_, "claim") => Command::Claim,
            (_, "rematch") if is_hosted => Command::Restart { first: None },
            (Question::Nothing, "") => return self.say("", bus),
            (Question::Move, "hint") if is_hosted => {
                return self.say("A hosted game has no hints.\n", bus);
            }
            (_, "menu") if !is_hosted => leave(Next::Menu),
            (Question::Again, "review") if !is_hosted => leave(Next::Review),
            (Question::Again, "y" | "yes" | "") | (_, "next") if self.is_puzzle() => {
                leave(Next::Again)
            }
            (_, "redo") => Command::Redo,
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
            (Question::Move | Question::Nothing, "help" | "?") => {
                return self.say(&self.help(), bus);
            }
            (Question::Move, "moves") => return self.say(&self.legal_moves(), bus),
            (Question::Move, "hint") => {
                (self.hint_pending, self.due) = (true, true);
                return bus.notice(Notice::HintWanted);
            }
            (Question::Move | Question::Nothing, _) => Command::Move(text),
        };
        bus.command(command);
    }

    fn is_puzzle(&self) -> bool {
        self.game.table.as_ref().is_some_and(|table| table.purpose == Purpose::Puzzle)
    }

    fn is_hosted(&self) -> bool {
        self.game.table.as_ref().is_some_and(|table| table.is_hosted)
    }

    /// A pipe's lines are kept for the turns that they were written for.
    fn question_in_hosted_game(&self, table: &Table) -> Option<Question> {
        let is_asked =
            self.game.offer_to_answer().is_some() || table.players.iter().any(Player::is_gone);
        let has_offered = self.game.offer.is_some() && self.game.offer_to_answer().is_none();
        match self.game.human_turn() {
            Some(_) => Some(Question::Move),
            None if self.is_over && table.has_human() && !has_offered => Some(Question::Again),
            None => (self.is_over || is_asked || std::io::stdin().is_terminal())
                .then_some(Question::Nothing),
        }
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
        self.is_over =
            matches!(event, Event::Ended { .. }) || self.is_over && !event.changes_game();
        self.question = match event {
            Event::Rejected { sender, .. } if *sender != Sender::Host => return,
            Event::Started(_) | Event::Moved { .. } | Event::Undone { .. } => None,
            _ if let Some(table) = self.game.table.as_ref().filter(|it| it.is_hosted) => {
                self.question_in_hosted_game(table)
            }
            Event::Turn(_) if self.game.human_turn().is_some() => Some(Question::Move),
            Event::Paused { .. } => Some(Question::Reload),
            Event::Ended { .. } if !self.endless => Some(Question::Again),
            _ if !event.changes_game() => self.question,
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
            let prompt = self.prompt(question);
            self.reader.ask(&prompt, bus);
        }
    }
}
