//! Stands in for a match while a game is reviewed: it goes to any position, and takes moves for every seat.

use std::sync::Arc;

use crate::{
    Command, Driver, Error, ErrorKind, Event, Frame, Played, Purpose, Result, Sender, Table, Turn,
    TurnId, Variant,
};

pub struct Study {
    variant: Arc<Variant>,
    /// Its opening is the whole game.
    table: Table,
    /// The moves that are on the board.
    line: Vec<Played>,
    turn: TurnId,
}

impl Study {
    /// The table's opening is the game. It begins at the end of that.
    pub fn new(variant: Arc<Variant>, mut table: Table) -> Self {
        table.purpose = Purpose::Review;
        table
            .players
            .iter_mut()
            .for_each(|player| (player.is_human, player.presence) = (true, Default::default()));
        Self { variant, line: table.opening.clone(), table, turn: 0 }
    }

    fn position(&self) -> Result<noughts_sdk::Position> {
        Ok(self.variant.committed(&self.line.iter().map(|played| played.mv).collect::<Vec<_>>())?)
    }

    fn obey(&mut self, command: Command) -> Result<Vec<Event>> {
        let first = match command {
            Command::Quit => return Ok(vec![Event::Stopped { error: None }]),
            Command::Abort(error) => return Ok(vec![Event::Stopped { error: Some(error) }]),
            Command::Move(name) | Command::MoveAt { name, .. } => {
                let mut position = self.position()?;
                let mv = self.variant.notation.parse(&position, &name)?;
                let played = Played::make(&mut position, mv, &self.variant.notation)?;
                self.line.push(played.clone());
                Event::Moved { played, answer: None }
            }
            Command::Undo => {
                self.line.pop();
                self.started()
            }
            Command::GoTo(count) => {
                self.line = self.table.opening.iter().take(count).cloned().collect();
                self.started()
            }
            Command::Unreadable(why) => return Err(Error::bad_input(why)),
            _ => return Err(Error::bad_input("this is a review, not a game")),
        };
        let frame = Frame::of(&self.position()?)?;
        self.turn += 1;
        let second = match (frame.conclusion.clone(), frame.turn.unwrap_or_default()) {
            (Some(conclusion), _) => Event::Ended { conclusion, frame: Arc::new(frame) },
            (None, seat) => Event::Turn(Arc::new(Turn { id: self.turn, seat, frame })),
        };
        Ok(vec![first, second])
    }

    fn started(&self) -> Event {
        Event::Started(Arc::new(Table { opening: self.line.clone(), ..self.table.clone() }))
    }
}

impl Driver for Study {
    fn init(&mut self) -> Vec<Event> {
        self.tick(Sender::Host, Command::GoTo(usize::MAX))
    }

    fn tick(&mut self, sender: Sender, command: Command) -> Vec<Event> {
        self.obey(command).unwrap_or_else(|error| match error.kind {
            ErrorKind::BadInput => vec![Event::Rejected { sender, reason: error.message }],
            _ => vec![Event::Stopped { error: Some(error) }],
        })
    }
}
