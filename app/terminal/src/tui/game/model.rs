//! All that the game screen shows, and how the match changes it.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts_core::review::{Outlook, Review};
use noughts_core::text::counted;
use noughts_core::{
    Command, Event, Frame, Legal, Notice, Player, Publisher, Purpose, Sender, Table, Threat,
    Tracker,
};
use noughts_sdk::{Analysis, Cell, Lines, Move, Report, Seat};

use super::Screen;
use super::analysis::Query;
use super::messages::MessageLog;
use super::picker::Picker;
use super::typing::Typing;
use crate::tui::panel::Score;
use crate::tui::{Action, Board, Config, Marks, Pager, Theme};
use crate::wording;

/// How the first move of a game against the computer is decided.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    /// The computer starts at this time, unless the person presses a key or clicks.
    Counting(Instant),
    /// The instructions show until the first move.
    Waiting,
    Begun,
}

pub(super) struct Model {
    pub config: Rc<Config>,
    pub theme: Theme,
    pub endless: bool,
    pub bus: Publisher,
    pub messages: MessageLog,

    pub table: Arc<Table>,
    pub game: Tracker,
    /// The last position, and the result in words.
    pub ending: Option<(Arc<Frame>, String)>,
    /// The seat of a bot that has failed.
    pub paused: Option<Seat>,
    pub is_offline: bool,
    /// A host repeats the result to a client that connects again.
    has_counted_result: bool,
    pub opening: Opening,
    pub score: Score,
    pub turn_began: Instant,
    pub progress: Option<Report>,
    pub hint: Query<Move>,
    pub analysis: Query<Analysis>,
    pub threats: Query<Vec<(Cell, Threat)>>,
    pub outlook: Outlook,
    pub lines: Arc<Lines>,
    pub review: Option<Arc<Review>>,
    /// In a review, the arrows move the cursor, and do not step through the game.
    pub is_trying: bool,
    /// The last thing that changed the game was an undo.
    pub has_undone: bool,

    pub board: Board,
    pub marks: Marks,
    pub picker: Picker,
    pub typing: Typing,
    pub shows_threats: bool,
    pub shows_analysis: bool,
    /// Which of the lines through the cursor is shown alone.
    pub traced: Option<usize>,
    /// An action that waits for a yes.
    pub confirming: Option<Action>,
    /// The answer to the last thing that the person did, and whether it is a refusal.
    pub reply: Option<(String, bool)>,
    pub pager: Option<Pager>,
    shown_time: Option<Duration>,
}

impl Model {
    pub(super) fn new(table: &Arc<Table>, screen: &mut Screen, bus: &Publisher) -> Self {
        let marks = Marks::new(table, &screen.terminal.theme);
        Self {
            config: Rc::clone(&screen.config),
            theme: screen.terminal.theme.clone(),
            endless: screen.endless,
            bus: bus.clone(),
            messages: std::mem::take(&mut screen.messages),
            table: Arc::clone(table),
            game: Tracker::default(),
            ending: None,
            paused: None,
            is_offline: false,
            has_counted_result: false,
            opening: Opening::Begun,
            score: Score { wins: vec![0; table.players.len()], draws: 0 },
            turn_began: Instant::now(),
            progress: None,
            hint: Query::NotAsked,
            analysis: Query::NotAsked,
            threats: Query::NotAsked,
            lines: Arc::clone(&screen.lines),
            outlook: Outlook::default(),
            review: None,
            is_trying: false,
            has_undone: false,
            board: Board::new(&table.variant, &marks),
            marks,
            picker: Picker::default(),
            typing: Typing::default(),
            shows_threats: false,
            shows_analysis: table.purpose == Purpose::Review && table.players.len() == 2,
            traced: None,
            confirming: None,
            reply: None,
            pager: None,
            shown_time: None,
        }
    }

    /// Whether it can show a game at this table. A host could start any.
    pub(super) fn fits(&self, table: &Table) -> bool {
        self.table.variant.notation.shape() == table.variant.notation.shape()
            && self.table.players.len() == table.players.len()
    }

    pub(super) fn follow(&mut self, event: &Event) {
        if let Some(news) = wording::news(&self.table, event) {
            self.messages.record(&news);
            self.say(&news);
        }
        self.game.follow(event);
        self.has_undone = matches!(event, Event::Undone { .. })
            || self.has_undone && !matches!(event, Event::Moved { .. } | Event::Started(_));
        match event {
            Event::Offline => self.is_offline = true,
            Event::Joined { .. } => (self.is_offline, self.reply) = (false, None),
            Event::Seated { .. } => {
                self.table = self.game.table.clone().unwrap_or_else(|| Arc::clone(&self.table))
            }
            Event::Offered(_) => self.reply = None,
            Event::Started(table) => {
                (self.table, self.marks) = (Arc::clone(table), Marks::new(table, &self.theme));
                (self.ending, self.reply, self.opening) = (None, None, self.first_opening());
                if self.endless || table.purpose == Purpose::Puzzle {
                    self.messages.forget_seen();
                }
            }
            Event::Turn(_) => {
                self.has_counted_result = false;
                self.begin_turn();
            }
            Event::Moved { played, .. } => {
                self.opening = Opening::Begun;
                if self.table.players[played.seat].is_local_human() {
                    self.messages.forget_seen();
                } else if self.table.has_human() {
                    self.reply = None;
                }
            }
            Event::HandedOver(table) => self.table = Arc::clone(table),
            Event::Rejected { sender: Sender::Host, reason } => {
                self.refuse(&wording::sentence(reason))
            }
            Event::Undone { count } => self.say(&format!("Took back {}.", counted(count, "move"))),
            Event::Paused { seat, detail } => {
                let title = format!("{} failed", self.table.title(*seat));
                self.messages.record(&format!("{title}: {detail}"));
                (self.paused, self.pager) = (Some(*seat), Some(Pager::new(title, detail.clone())));
            }
            Event::Ended { conclusion, frame } => {
                self.end_turn();
                if !std::mem::replace(&mut self.has_counted_result, self.table.is_hosted) {
                    self.score.draws += u32::from(conclusion.winners.is_empty());
                    for seat in conclusion.winners.iter() {
                        self.score.wins[self.table.players[seat].id] += 1;
                    }
                }
                let result = wording::ending(&self.table, conclusion, frame);
                self.messages.record(&result);
                (self.ending, self.opening) = (Some((Arc::clone(frame), result)), Opening::Begun);
                (self.typing, self.confirming, self.reply) = (Typing::default(), None, None);
            }
            _ => {}
        }
    }

    pub(super) fn note(&mut self, notice: &Notice) {
        self.messages.note(notice);
        let is_now = |turn: &_| self.game.is_now(*turn);
        match notice {
            Notice::Progress { turn, report } if is_now(turn) => self.progress = Some(*report),
            Notice::Hint { turn, mv, .. } if is_now(turn) => {
                self.hint = Query::Found(*mv);
                // The cursor is left alone while a move is being entered.
                if let Some(parts) = self.legal(*mv).map(|legal| &legal.parts)
                    && self.picker.is_idle()
                    && self.typing.text.is_empty()
                {
                    self.board.cursor = parts.from.or(parts.to).unwrap_or(self.board.cursor);
                }
            }
            Notice::Analysis { turn, found } if is_now(turn) => {
                self.analysis = found.clone().map_or_else(Query::Impossible, Query::Found);
            }
            Notice::Threats { turn, found } if is_now(turn) => {
                self.threats = found.clone().map_or_else(Query::Impossible, Query::Found);
            }
            Notice::Outlook { turn, outlook } if is_now(turn) => self.outlook = outlook.clone(),
            Notice::Review(review) => self.review = Some(Arc::clone(review)),
            Notice::Paths(paths) => self.board.paths = Arc::clone(paths),
            Notice::Lines(lines) => self.lines = Arc::clone(lines),
            Notice::Failed(_) if self.hint == Query::Asked => self.hint = Query::NotAsked,
            _ => {}
        }
    }

    fn first_opening(&self) -> Opening {
        let (table, wait) = (&self.table, self.config.screen.countdown);
        if !table.opening.is_empty()
            || table.purpose != Purpose::Game
            || !table.players[0].is_local_human()
        {
            Opening::Begun
        } else if table.seats_fixed
            || table.is_hosted
            || wait.is_zero()
            || self.computer().is_none()
        {
            Opening::Waiting
        } else {
            Opening::Counting(Instant::now() + wait)
        }
    }

    fn end_turn(&mut self) {
        (self.picker, self.progress, self.hint) = (Picker::default(), None, Query::NotAsked);
        (self.analysis, self.threats, self.outlook) =
            (Query::NotAsked, Query::NotAsked, Outlook::default());
        if self.paused.take().is_some() {
            self.pager = None;
        }
    }

    fn begin_turn(&mut self) {
        self.end_turn();
        self.turn_began = Instant::now();

        if self.game.human_turn().is_some() {
            self.go_to_an_open_board();
            self.point_at(self.board.cursor);
        } else if !self.table.has_human()
            && self.board.scrolls()
            && let Some(cell) = self.game.moves.last().and_then(|played| played.parts.to)
        {
            self.board.cursor = cell;
        }
    }

    /// Where the rules send a player to another board, the cursor goes too.
    fn go_to_an_open_board(&mut self) {
        let cells: Vec<_> = self.picker.targets(self.legal_moves()).collect();
        let board = &mut self.board;
        if !cells.iter().any(|&cell| board.board_of(cell) == board.board_of(board.cursor)) {
            board.cursor = cells.get(cells.len() / 2).copied().unwrap_or(board.cursor);
        }
    }

    /// Gives the first move to the computer when the time is up.
    pub(super) fn count_down(&mut self, now: Instant) -> Option<Command> {
        matches!(self.opening, Opening::Counting(end) if now >= end).then(|| {
            self.opening = Opening::Begun;
            Command::Restart { first: self.computer().map(|player| player.id) }
        })
    }

    /// Whether a time on the screen, the countdown or a bot's, would now read differently.
    pub(super) fn clock_has_moved(&mut self, now: Instant) -> bool {
        let time = match self.opening {
            Opening::Counting(end) => Some(Duration::from_secs((end - now).as_secs())),
            _ if self.is_thinking() || self.table.clock.is_some() && self.game.turn.is_some() => {
                Some(Duration::from_millis((now - self.turn_began).as_millis() as u64 / 100 * 100))
            }
            _ => None,
        };
        std::mem::replace(&mut self.shown_time, time) != time
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.game.turn.is_some() && self.game.human_turn().is_none() && self.paused.is_none()
    }

    /// The keys of these actions are left for typing moves where they would do nothing.
    pub(super) fn offers(&self, action: Action) -> bool {
        let (table, is_game) = (&self.table, self.table.purpose == Purpose::Game);
        let may_leave = !table.is_hosted && !self.endless;
        match action {
            Action::Draw => is_game && table.has_human() && self.ending.is_none(),
            Action::Claim => table.is_hosted,
            Action::Redo => is_game && !table.is_hosted,
            Action::Review => {
                may_leave && table.purpose != Purpose::Review && self.ending.is_some()
            }
            Action::PlayOn => table.purpose == Purpose::Review && self.ending.is_none(),
            Action::Menu => may_leave,
            _ => true,
        }
    }

    pub(super) fn can_claim(&self) -> bool {
        self.ending.is_none()
            && self.table.has_human()
            && self.table.players.iter().any(Player::is_gone)
    }

    pub(super) fn computer(&self) -> Option<&Player> {
        self.table.players.iter().find(|player| !player.is_human)
    }

    pub(super) fn legal_moves(&self) -> &[Legal] {
        self.game.turn.as_ref().map_or(&[], |turn| &turn.frame.legal)
    }

    pub(super) fn legal(&self, mv: Move) -> Option<&Legal> {
        self.legal_moves().iter().find(|legal| legal.mv == mv)
    }

    pub(super) fn lines_through_cursor(&self) -> Vec<&[u32]> {
        let through = self.lines.through(self.board.cursor);
        through.iter().map(|&line| self.lines.get(line as usize)).collect()
    }

    pub(super) fn say(&mut self, text: &str) {
        self.reply = Some((text.to_owned(), false));
    }

    pub(super) fn refuse(&mut self, text: &str) {
        self.reply = Some((text.to_owned(), true));
    }
}
