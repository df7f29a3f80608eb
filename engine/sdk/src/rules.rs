//! What the author of a set of rules implements.

use crate::{Cell, Fault, Lines, Mark, Move, MoveSink, Result, Rng, Seat, Seats, Shape, State};

/// The rules of one game. Each thread has its own value, so `&mut self` is scratch space only:
/// all that a position is must be in its [`State`].
pub trait Rules: 'static {
    /// Turns a zeroed state into the first position.
    fn start(&mut self, _state: &mut State) -> Result<()> {
        Ok(())
    }

    /// Lists the moves of an unfinished game, in a fixed order.
    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()>;

    /// Makes a move that is known to be legal.
    fn play(&mut self, state: &mut State, mv: Move) -> Result<()>;

    /// Says whose turn it is, or who has won.
    fn standing(&mut self, state: &State) -> Result<Standing>;

    /// Fills in a view that comes empty.
    fn view(&mut self, state: &State, view: &mut View) -> Result<()>;

    /// By default a move's number is the cell that it marks.
    fn describe(&mut self, mv: Move) -> Result<MoveParts> {
        Ok(MoveParts { to: Some(mv as Cell), ..MoveParts::default() })
    }

    /// Plays a uniformly random game from an unfinished `state` for each entry of `winners`. One
    /// that is not over after `moves_left` moves is a draw. See [`Blueprint::with_playouts`].
    fn playouts(
        &mut self,
        _state: &State,
        _moves_left: usize,
        _rng: &mut Rng,
        _winners: &mut [Seats],
    ) -> Result<()> {
        Err(Fault::failed("the rules offer playouts but do not implement `Rules::playouts`"))
    }

    /// Guesses the result of an unfinished game of two seats. See [`Blueprint::with_estimates`].
    fn estimate(&mut self, _state: &State) -> Result<Estimate> {
        Err(Fault::failed("the rules offer estimates but do not implement `Rules::estimate`"))
    }

    /// Fills in the number or numbers of one variable. See [`Blueprint::with_variables`].
    fn variable(&mut self, _state: &State, _index: usize, _values: &mut [i64]) -> Result<()> {
        Err(Fault::failed("the rules offer variables but do not implement `Rules::variable`"))
    }

    /// Tells a player why a move is not legal in an unfinished game, in at most 255 bytes. The
    /// move's cells and mark are the game's, but it may have any word. With `None`, the engine
    /// gives a reason of its own. See [`Blueprint::with_reasons`].
    fn why_not(&mut self, _state: &State, _parts: &MoveParts) -> Result<Option<String>> {
        Ok(None)
    }

    /// Fills in notes that come empty, for an unfinished game. See [`Blueprint::with_cell_notes`].
    fn cell_notes(&mut self, _state: &State, _notes: &mut CellNotes) -> Result<()> {
        Ok(())
    }
}

/// What the screen should point out on the board. No search asks for it, so it may be slow to find.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellNotes {
    /// The mover may play there, but the rules forbid it, so it loses.
    pub forbidden: Vec<Cell>,
    /// Their marks leave the board with the next move.
    pub vanishing: Vec<Cell>,
}

/// A part of a position that is not on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// What bots call it.
    pub name: String,
    /// The length of a list, or `None` for a single number.
    pub length: Option<usize>,
}

/// Whose turn it is, or who has won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The seat to move, which may be the one that just moved.
    Turn(Seat),
    /// The winners: nobody, in a draw.
    Over(Seats),
}

/// A guess at the result of an unfinished game of two seats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The mover's chance of a win, less that of a loss.
    pub lead: f64,
    /// The chance of a draw, or 0 if the rules do not know.
    pub draw: f64,
}

/// The facts about a game, which never change.
#[derive(Clone, Debug)]
pub struct Info {
    /// The axes of the board.
    pub shape: Shape,
    /// How many play. It must equal [`Setup::seats`](crate::Setup::seats).
    pub seats: usize,
    /// The name of each [`Mark`]: 1 to 8 characters, with no space or `@`.
    pub marks: Vec<String>,
    /// Mark `n` is seat `n`'s.
    pub seats_own_marks: bool,
    /// Marks fall down their column, so people may leave out a move's row.
    pub marks_fall: bool,
    /// A position can occur more than once in a game.
    pub repeats: bool,
    /// The bytes in one state.
    pub state_size: usize,
    /// This many bytes at the start of two states are equal exactly when the positions are, seat
    /// to move included. Caches and the last move come after them.
    pub key_size: usize,
    /// The most legal moves in any position.
    pub max_moves: usize,
    /// The rules in words.
    pub summary: String,
}

impl Info {
    /// The usual game: each seat has a mark, a move is a cell, and the whole state is the key.
    pub fn new(shape: Shape, seats: usize, state_size: usize, summary: &str) -> Self {
        Self {
            shape,
            seats,
            marks: seat_marks(seats),
            seats_own_marks: true,
            marks_fall: false,
            repeats: false,
            state_size,
            key_size: state_size,
            max_moves: shape.cells(),
            summary: summary.to_owned(),
        }
    }
}

/// Single ASCII characters. Those that look like X or O are left out, or come last.
fn seat_marks(seats: usize) -> Vec<String> {
    const MARKS: &str = "XOABCDEFGHIJKLMNPQRSTUVWYZabcdefghijkmnpqrstuvwyz23456789$%&+=?~";
    MARKS.chars().take(seats).map(String::from).collect()
}

/// A position as people see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// One for each cell of the board.
    pub cells: Vec<CellView>,
    /// A line for the players, or nothing.
    pub status: String,
}

/// What is on one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellView {
    /// `None` if the cell is empty.
    pub mark: Option<Mark>,
    /// The mark that has won the region that this cell is in.
    pub claim: Option<Mark>,
    /// Never part of the game.
    pub blocked: bool,
    /// No longer in play.
    pub closed: bool,
    /// On a line that ended the game.
    pub winning: bool,
}

/// What a move does, from which the engine makes its name: `MARK@FROM-TO:word`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MoveParts {
    /// The cell that a mark leaves.
    pub from: Option<Cell>,
    /// The cell that gets a mark. Only a move that is a word alone has none.
    pub to: Option<Cell>,
    /// Set only where the mover picks the mark.
    pub mark: Option<Mark>,
    /// At most 31 bytes, with no spaces.
    pub word: Option<String>,
}

/// The promise that a game is exactly this: the seats take turns in order, a move's number is the
/// free cell that it claims, and the first straight run of `length` ends the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Positional {
    /// How many marks in a straight run end the game.
    pub length: usize,
    /// Only the lowest free cell of a column can be claimed.
    pub gravity: bool,
    /// The run loses, and everyone else wins.
    pub misere: bool,
    /// A longer run does not count.
    pub exact: bool,
    /// Runs go off one edge and on at the opposite one.
    pub wrap: bool,
}

/// What `positional/2` adds to a [`Positional`] promise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restrictions {
    /// A run of exactly the length, with other seats' marks at both ends, does not count.
    pub caro: bool,
    /// The first seat needs exactly five, and loses by a move that renju forbids.
    pub renju: bool,
}

type Lazy<T> = Option<Box<dyn Fn() -> Option<T> + Send + Sync>>;

/// A game as its rules create it: the facts, the extensions, and each thread's [`Rules`].
pub struct Blueprint<R> {
    pub(crate) info: Info,
    pub(crate) open: Box<dyn Fn() -> Result<R> + Send + Sync>,
    pub(crate) lines: Lazy<Lines>,
    pub(crate) symmetries: Lazy<Vec<Vec<Cell>>>,
    pub(crate) positional: Option<Positional>,
    pub(crate) restrictions: Restrictions,
    pub(crate) playouts: bool,
    pub(crate) estimates: bool,
    pub(crate) variables: Vec<Variable>,
    pub(crate) reasons: bool,
    pub(crate) cell_notes: bool,
}

impl<R: Rules> Blueprint<R> {
    /// Each thread gets a clone of `rules`.
    pub fn new(info: Info, rules: R) -> Self
    where
        R: Clone + Send + Sync,
    {
        Self::per_thread(info, move || Ok(rules.clone()))
    }

    /// Each thread calls `open`.
    pub fn per_thread(info: Info, open: impl Fn() -> Result<R> + Send + Sync + 'static) -> Self {
        Self {
            info,
            open: Box::new(open),
            lines: None,
            symmetries: None,
            positional: None,
            restrictions: Restrictions::default(),
            playouts: false,
            estimates: false,
            variables: Vec::new(),
            reasons: false,
            cell_notes: false,
        }
    }

    /// Offers `lines/1`: geometry for the screen and for heuristics, found when first asked for.
    #[must_use]
    pub fn with_lines(mut self, find: impl Fn() -> Option<Lines> + Send + Sync + 'static) -> Self {
        self.lines = Some(Box::new(find));
        self
    }

    /// Offers `symmetries/1`: maps of the cells that turn every legal game into a legal game with
    /// the same result, found when first asked for.
    #[must_use]
    pub fn with_symmetries(
        mut self,
        find: impl Fn() -> Option<Vec<Vec<Cell>>> + Send + Sync + 'static,
    ) -> Self {
        self.symmetries = Some(Box::new(find));
        self
    }

    /// Offers `positional/1`.
    #[must_use]
    pub fn with_positional(mut self, positional: Positional) -> Self {
        self.positional = Some(positional);
        self
    }

    /// With any restriction, the promise of [`Blueprint::with_positional`] is `positional/2` instead.
    #[must_use]
    pub fn with_restrictions(mut self, restrictions: Restrictions) -> Self {
        self.restrictions = restrictions;
        self
    }

    /// Offers [`Rules::playouts`] as `playouts/1`.
    #[must_use]
    pub fn with_playouts(mut self) -> Self {
        self.playouts = true;
        self
    }

    /// Offers [`Rules::estimate`] as `estimate/1`.
    #[must_use]
    pub fn with_estimates(mut self) -> Self {
        self.estimates = true;
        self
    }

    /// Offers [`Rules::variable`] as `variables/1`, unless the list is empty.
    #[must_use]
    pub fn with_variables(mut self, variables: Vec<Variable>) -> Self {
        self.variables = variables;
        self
    }

    /// Offers [`Rules::why_not`] as `why-not/1`.
    #[must_use]
    pub fn with_reasons(mut self) -> Self {
        self.reasons = true;
        self
    }

    /// Offers [`Rules::cell_notes`] as `cell-notes/1`.
    #[must_use]
    pub fn with_cell_notes(mut self) -> Self {
        self.cell_notes = true;
        self
    }
}
