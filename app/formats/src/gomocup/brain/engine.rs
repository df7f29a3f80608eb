//! Keeps a bot that fits the manager's board, rule and limits, and asks it for moves.

use std::sync::Arc;
use std::time::Instant;

use noughts_core::{
    Answer, Bot, BotObserver, Budget, Error, Result, Seating, Variant, judge, names_around, seeds,
};
use noughts_host::{BotSpec, Catalogue, Conditions};
use noughts_sdk::{MAX_CELLS, Move, Seat};

use super::board::{Board, Owner};
use super::info::Info;
use crate::rule::Rule;

pub struct Engine<'a> {
    pub(super) info: Info,
    catalogue: &'a Catalogue,
    pub(super) spec: BotSpec,
    conditions: Conditions,
    seed: u64,
    /// How many games have been played before this one.
    games: u64,
    board: Option<Board>,
    /// For the board's size, with its rule.
    variant: Option<(Arc<Variant>, Rule)>,
    loaded: Option<LoadedBot>,
    /// The lines up to `DONE` belong to a command that was answered with `UNKNOWN`.
    pub(super) in_unknown_block: bool,
    pub(super) owes_move: bool,
}

/// A bot is kept for as long as its game only grows and its budget stays the same.
struct LoadedBot {
    bot: Box<dyn Bot>,
    budget: Budget,
    seat: Seat,
    history: Vec<Move>,
}

impl<'a> Engine<'a> {
    pub fn new(catalogue: &'a Catalogue, spec: BotSpec, conditions: Conditions, seed: u64) -> Self {
        Self {
            info: Info::default(),
            catalogue,
            spec,
            conditions,
            seed,
            games: 0,
            board: None,
            variant: None,
            loaded: None,
            in_unknown_block: false,
            owes_move: false,
        }
    }

    /// Whether the last command was a valid request for a move, and got an error instead.
    pub fn owes_move(&self) -> bool {
        self.owes_move
    }

    pub(super) fn board(&mut self) -> Result<&mut Board> {
        let missing = || Error::bad_input("there is no board yet; send START first");
        self.board.as_mut().ok_or_else(missing)
    }

    /// Loads the bot once, so that one which cannot play this board is refused now.
    pub(super) fn start(&mut self, size: [usize; 2], observer: &dyn BotObserver) -> Result<()> {
        let [width, height] = size;
        self.end_game();
        (self.board, self.variant) = (None, None);
        if width.max(height) < 5 || !(1..=MAX_CELLS).contains(&width.saturating_mul(height)) {
            return Err(Error::bad_input(format!(
                "a board of {width}x{height} cannot be played: it needs room for five in a row, and at most {MAX_CELLS} cells"
            )));
        }
        let variant = self.variant(size, Rule::FIVE_OR_MORE)?;
        let conditions = self.info.conditions(self.conditions).unwrap_or(self.conditions);
        self.begin(&variant, 0, &conditions, observer)?;
        self.board = Some(Board::new(size));
        Ok(())
    }

    pub(super) fn restart(&mut self) -> Result<()> {
        self.end_game();
        self.board().map(|board| *board = Board::new(board.size))
    }

    /// Makes the bot's move, and returns it as `x,y`.
    pub(super) fn answer(&mut self, observer: &dyn BotObserver) -> Result<String> {
        let started = Instant::now();
        let size = self.board()?.size;
        self.owes_move = true;
        let variant = self.variant(size, self.info.rule()?)?;
        let conditions = self.info.conditions(self.conditions)?;
        let position = self.board()?.position(&variant)?;
        let (seat, budget) = (position.turn().unwrap_or_default(), self.spec.budget(&conditions));
        let fits = |loaded: &LoadedBot| {
            (loaded.seat, loaded.budget) == (seat, budget)
                && position.history().starts_with(&loaded.history)
        };
        let mut bot = match self.loaded.take().filter(fits) {
            Some(loaded) => loaded.bot,
            None => self.begin(&variant, seat, &conditions, observer)?,
        };
        let named = |error: Error| error.naming_bot(&self.spec.name);
        let answer @ Answer { mv, .. } = bot.choose(&position, observer).map_err(named)?;
        judge(&answer, &position, &variant.notation, &mut Vec::new()).map_err(named)?;
        self.loaded =
            Some(LoadedBot { bot, budget, seat, history: [position.history(), &[mv]].concat() });
        self.info.spend(started.elapsed());
        self.owes_move = false;
        let board = self.board()?;
        let [x, y] = board.coords(mv);
        board.place([x, y], Owner::Engine).map(|()| format!("{x},{y}"))
    }

    fn end_game(&mut self) {
        self.games += u64::from(self.loaded.take().is_some());
        self.info.new_game();
    }

    fn begin(
        &self,
        variant: &Arc<Variant>,
        seat: Seat,
        conditions: &Conditions,
        observer: &dyn BotObserver,
    ) -> Result<Box<dyn Bot>> {
        let names = names_around(&self.spec.name, seat, "opponent", variant);
        let seating =
            Seating { seat, names: &names, seed: seeds::for_game(self.seed, self.games), observer };
        let factory = self.catalogue.bot_factory(&self.spec, variant, conditions)?;
        factory.begin(&seating).map_err(|failure| failure.naming_bot(&self.spec.name))
    }

    fn variant(&mut self, size: [usize; 2], rule: Rule) -> Result<Arc<Variant>> {
        if let Some((variant, _)) = self.variant.as_ref().filter(|&&(_, built)| built == rule) {
            return Ok(Arc::clone(variant));
        }
        let variant = Arc::new(self.catalogue.rebuild(&rule.recipe(size))?);
        (self.variant, self.loaded) = (Some((Arc::clone(&variant), rule)), None);
        Ok(variant)
    }
}
