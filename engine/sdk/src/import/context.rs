//! One thread's plain calls to the rules.

use std::cell::UnsafeCell;
use std::ffi::c_void;

use super::{broken, required};
use crate::{
    CellNotes, CellView, Estimate, Fault, Game, Move, MoveParts, Result, Rng, Seats, Standing,
    State, View, abi, ffi,
};

/// The functions that all rules must have.
#[derive(Clone, Copy)]
pub(super) struct Calls {
    start: unsafe extern "C" fn(*mut c_void, *mut c_void, *mut abi::Fault) -> bool,
    moves: unsafe extern "C" fn(
        *mut c_void,
        *const c_void,
        *mut u32,
        *mut u32,
        *mut abi::Fault,
    ) -> bool,
    play: unsafe extern "C" fn(*mut c_void, *mut c_void, u32, *mut abi::Fault) -> bool,
    standing: unsafe extern "C" fn(
        *mut c_void,
        *const c_void,
        *mut abi::Standing,
        *mut abi::Fault,
    ) -> bool,
    view: unsafe extern "C" fn(*mut c_void, *const c_void, *mut abi::View, *mut abi::Fault) -> bool,
    describe: unsafe extern "C" fn(*mut c_void, u32, *mut abi::MoveParts, *mut abi::Fault) -> bool,
}

impl Calls {
    pub(super) fn of(rules: &abi::Rules) -> Result<Self> {
        Ok(Self {
            start: required(rules.start, "start")?,
            moves: required(rules.moves, "moves")?,
            play: required(rules.play, "play")?,
            standing: required(rules.standing, "standing")?,
            view: required(rules.view, "view")?,
            describe: rules.describe.unwrap_or(describe_as_cell),
        })
    }
}

unsafe extern "C" fn describe_as_cell(
    _: *mut c_void,
    mv: u32,
    parts: *mut abi::MoveParts,
    _: *mut abi::Fault,
) -> bool {
    // SAFETY: `Context::describe` lends the parts.
    unsafe { (*parts).to = mv };
    true
}

/// One thread's calls to the rules, on states that the caller owns. It knows nothing of repetition
/// or the move limit: [`crate::Position`] adds those.
///
/// A state of another game's size is a bug in the caller, and panics.
pub struct Context {
    game: Game,
    handle: *mut c_void,
    calls: Calls,
    playouts: Option<abi::Playouts>,
    estimate: Option<abi::Estimate>,
    state_words: usize,
    fault: Box<UnsafeCell<abi::Fault>>,
}

impl Game {
    /// Whether [`Context::estimate`] gives estimates for this game.
    pub fn offers_estimates(&self) -> Result<bool> {
        Ok(self.open()?.estimate.is_some_and(|estimate| estimate.run.is_some()))
    }

    /// Opens the rules for this thread.
    pub fn open(&self) -> Result<Context> {
        let mut fault = Box::new(UnsafeCell::new(abi::Fault::EMPTY));
        // SAFETY: the game is alive, and each extension's type goes with its name.
        let (playouts, estimate) =
            unsafe { (self.extension(abi::PLAYOUTS)?, self.extension(abi::ESTIMATE)?) };
        // SAFETY: the game is alive.
        let handle = self
            .0
            .rules
            .open
            .map_or(self.0.handle, |open| unsafe { open(self.0.handle, fault.get()) });
        if handle.is_null() {
            return Err(self.blame(fault.get_mut().take("open")));
        }
        Ok(Context {
            game: self.clone(),
            handle,
            calls: self.0.calls,
            playouts,
            estimate: estimate.filter(|_| self.seats() == 2),
            state_words: self.state_size().div_ceil(8),
            fault,
        })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let abi::Rules { open: Some(_), close: Some(close), .. } = self.game.0.rules {
            // SAFETY: the handle came from `open`, and the game is still alive.
            unsafe { close(self.handle) }
        }
    }
}

impl Context {
    /// The game that it was opened for.
    #[inline]
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Overwrites a state with the first position.
    pub fn start(&self, state: &mut State) -> Result<()> {
        state.fill(0);
        // SAFETY: the context is open on this thread, and the state has the game's size.
        self.check("start", unsafe {
            (self.calls.start)(self.handle, self.writable(state), self.fault.get())
        })
    }

    /// Adds the moves of an unfinished game to a list. There is at least one.
    #[inline]
    pub fn append_moves(&self, state: &State, moves: &mut Vec<Move>) -> Result<()> {
        let (room, mut count) = (self.game.max_moves(), 0);
        moves.reserve(room);
        let spare = moves.spare_capacity_mut().as_mut_ptr().cast();
        // SAFETY: as in `start`, and the list has room for `max_moves` more.
        self.check("moves", unsafe {
            (self.calls.moves)(
                self.handle,
                self.readable(state),
                spare,
                &mut count,
                self.fault.get(),
            )
        })?;
        if !(1..=room).contains(&(count as usize)) {
            return Err(self.game.blame(bad_count(count, room)));
        }
        // SAFETY: the rules wrote this many moves, and they fit.
        unsafe { moves.set_len(moves.len() + count as usize) };
        Ok(())
    }

    /// Makes a move that is known to be legal.
    #[inline]
    pub fn play(&self, state: &mut State, mv: Move) -> Result<()> {
        // SAFETY: as in `start`.
        self.check("play", unsafe {
            (self.calls.play)(self.handle, self.writable(state), mv, self.fault.get())
        })
    }

    /// Whose turn it is, or who has won.
    #[inline]
    pub fn standing(&self, state: &State) -> Result<Standing> {
        let mut raw = abi::Standing { turn: abi::NONE, winners: 0 };
        // SAFETY: as in `start`.
        self.check("standing", unsafe {
            (self.calls.standing)(self.handle, self.readable(state), &mut raw, self.fault.get())
        })?;
        match raw.turn {
            seat if (seat as usize) < self.game.seats() => Ok(Standing::Turn(seat as usize)),
            abi::NONE => self.check_winners(Seats(raw.winners)).map(Standing::Over),
            seat => Err(self.game.broken(format_args!(
                "gave the turn to seat {} of {}",
                seat + 1,
                self.game.seats()
            ))),
        }
    }

    /// What is on each cell.
    pub fn view(&self, state: &State) -> Result<View> {
        // A few spare entries catch rules that run past the end.
        let (count, blank) = (self.game.shape().cells(), abi::NONE);
        let mut cells = vec![abi::CellView { mark: blank, claim: blank, flags: 0 }; count + 16];
        let mut raw =
            abi::View { size: ffi::size::<abi::View>(), cells: cells.as_mut_ptr(), status: [0; _] };
        // SAFETY: as in `start`, and the view has an entry for every cell.
        self.check("view", unsafe {
            (self.calls.view)(self.handle, self.readable(state), &mut raw, self.fault.get())
        })?;
        if cells.drain(count..).any(|cell| (cell.mark, cell.claim, cell.flags) != (blank, blank, 0))
        {
            return Err(self.game.broken(format_args!("wrote past the {count} cells of the view")));
        }
        let marks = self.game.marks().len();
        let read = |cell: abi::CellView| {
            Ok(CellView {
                mark: checked_index(&self.game, cell.mark, marks, "mark")?,
                claim: checked_index(&self.game, cell.claim, marks, "mark")?,
                blocked: cell.flags & abi::CELL_BLOCKED != 0,
                closed: cell.flags & abi::CELL_CLOSED != 0,
                winning: cell.flags & abi::CELL_WINNING != 0,
            })
        };
        Ok(View {
            cells: cells.into_iter().map(read).collect::<Result<_>>()?,
            status: ffi::read_buffer(&raw.status),
        })
    }

    /// What a move does. A number that is not a move gives a fault.
    pub fn describe(&self, mv: Move) -> Result<MoveParts> {
        let mut raw = abi::MoveParts {
            size: ffi::size::<abi::MoveParts>(),
            from: abi::NONE,
            to: abi::NONE,
            mark: abi::NONE,
            word: [0; _],
        };
        // SAFETY: the context is open on this thread.
        self.check("describe", unsafe {
            (self.calls.describe)(self.handle, mv, &mut raw, self.fault.get())
        })?;
        let cells = self.game.shape().cells();
        let parts = MoveParts {
            from: checked_index(&self.game, raw.from, cells, "cell")?,
            to: checked_index(&self.game, raw.to, cells, "cell")?,
            mark: checked_index(&self.game, raw.mark, self.game.marks().len(), "mark")?,
            word: (raw.word[0] != 0).then(|| ffi::read_buffer(&raw.word)),
        };
        if parts.to.is_none()
            && (parts.word.is_none() || parts.from.is_some() || parts.mark.is_some())
        {
            return Err(self.game.broken(format_args!(
                "described move {mv} with no cell to go to; only a move that is just a word may have none"
            )));
        }
        if let Some(word) = parts.word.as_ref().filter(|word| !is_word(word)) {
            return Err(self.game.broken(format_args!(
                "gave the move word {word:?}; a word is a letter, then letters, digits, `_` or `-`"
            )));
        }
        Ok(parts)
    }

    /// Plays a random game from an unfinished state for each entry of `winners`. It says `false`,
    /// and does nothing, if the rules do not offer `playouts/1`.
    pub fn playouts(
        &self,
        state: &State,
        moves_left: usize,
        rng: &mut Rng,
        winners: &mut [Seats],
    ) -> Result<bool> {
        let Some(run) = self.playouts.and_then(|playouts| playouts.run) else { return Ok(false) };
        let (moves_left, count) =
            (ffi::index_to_raw(Some(moves_left)), ffi::index_to_raw(Some(winners.len())));
        // SAFETY: as in `start`, and `Seats` is a transparent `u64`.
        self.check("playouts/1", unsafe {
            run(
                self.handle,
                self.readable(state),
                moves_left,
                &mut rng.0,
                winners.as_mut_ptr().cast(),
                count,
                self.fault.get(),
            )
        })?;
        self.check_winners(Seats(winners.iter().fold(0, |all, seats| all | seats.0))).map(|_| true)
    }

    /// Guesses the result of an unfinished game, if the rules offer `estimate/1`.
    #[inline]
    pub fn estimate(&self, state: &State) -> Result<Option<Estimate>> {
        let Some(run) = self.estimate.and_then(|estimate| estimate.run) else { return Ok(None) };
        let (mut lead, mut draw) = (f64::NAN, 0.0);
        // SAFETY: as in `start`.
        self.check("estimate/1", unsafe {
            run(self.handle, self.readable(state), &mut lead, &mut draw, self.fault.get())
        })?;
        if (-1.0..=1.0).contains(&lead) && (0.0..=1.0).contains(&draw) {
            return Ok(Some(Estimate { lead, draw }));
        }
        Err(self.game.broken(format_args!(
            "estimated a lead of {lead}, which must be from -1 to 1, and a draw at {draw}, from 0 to 1"
        )))
    }

    /// The number or numbers of one of [`Game::variables`], by its index there.
    pub fn variable(&self, state: &State, index: usize) -> Result<Vec<i64>> {
        let mut values = vec![0; self.game.variables()?[index].length.unwrap_or(1)];
        // SAFETY: the type goes with the name.
        let table = unsafe { self.game.extension::<abi::Variables>(abi::VARIABLES) }?;
        let read = table.and_then(|table| table.read);
        let read = read.ok_or_else(|| self.game.broken("gave `variables/1` with no `read`"))?;
        // SAFETY: as in `start`, and the list has the variable's length.
        self.check("variables/1", unsafe {
            read(
                self.handle,
                self.readable(state),
                index as u32,
                values.as_mut_ptr(),
                self.fault.get(),
            )
        })?;
        Ok(values)
    }

    /// The rules' own reason why a move is not legal in an unfinished game, if they offer
    /// `why-not/1` and have one. They are not asked about a move that no game could have here.
    pub fn why_not(&self, state: &State, parts: &MoveParts) -> Result<Option<String>> {
        // SAFETY: the type goes with the name.
        let table = unsafe { self.game.extension::<abi::WhyNot>(abi::WHY_NOT) }?;
        let [from, to, mark] = [parts.from, parts.to, parts.mark].map(ffi::index_to_raw);
        let mut raw =
            abi::MoveParts { size: ffi::size::<abi::MoveParts>(), from, to, mark, word: [0; _] };
        let is_possible = parts.from.max(parts.to) < Some(self.game.shape().cells())
            && parts.mark < Some(self.game.marks().len())
            && parts.word.as_ref().is_none_or(|word| is_word(word) && word.len() < raw.word.len());
        let Some(run) = table.and_then(|table| table.run).filter(|_| is_possible) else {
            return Ok(None);
        };
        ffi::write_buffer(&mut raw.word, parts.word.as_deref().unwrap_or_default());
        let mut reason = [0; 256];
        // SAFETY: as in `start`, and the buffer has the room that is given.
        self.check("why-not/1", unsafe {
            run(
                self.handle,
                self.readable(state),
                &raw,
                reason.as_mut_ptr(),
                reason.len() as u32,
                self.fault.get(),
            )
        })?;
        Ok((reason[0] != 0).then(|| ffi::read_buffer(&reason)))
    }

    /// What to point out in an unfinished game. Without `cell-notes/1` there is nothing.
    pub fn cell_notes(&self, state: &State) -> Result<CellNotes> {
        // SAFETY: the type goes with the name.
        let table = unsafe { self.game.extension::<abi::CellNotes>(abi::CELL_NOTES) }?;
        let Some(run) = table.and_then(|table| table.run) else { return Ok(CellNotes::default()) };
        let mut notes = vec![0; self.game.shape().cells()];
        // SAFETY: as in `start`, and the list has an entry for every cell.
        self.check("cell-notes/1", unsafe {
            run(self.handle, self.readable(state), notes.as_mut_ptr(), self.fault.get())
        })?;
        let with = |bit: u32| (0..notes.len()).filter(|&cell| notes[cell] & bit != 0).collect();
        Ok(CellNotes { forbidden: with(abi::NOTE_FORBIDDEN), vanishing: with(abi::NOTE_VANISHING) })
    }

    #[inline]
    fn check_winners(&self, winners: Seats) -> Result<Seats> {
        match winners.0 & !Seats::all(self.game.seats()).0 {
            0 => Ok(winners),
            unknown => Err(self.game.broken(format_args!(
                "named seat {} of {} a winner",
                unknown.trailing_zeros() + 1,
                self.game.seats()
            ))),
        }
    }

    #[inline]
    fn check(&self, call: &str, succeeded: bool) -> Result<()> {
        if succeeded {
            Ok(())
        } else {
            // SAFETY: the call that was lent the fault has returned, and no other thread can reach it.
            Err(self.game.blame(unsafe { &mut *self.fault.get() }.take(call)))
        }
    }

    #[inline]
    fn readable(&self, state: &State) -> *const c_void {
        assert!(state.words().len() == self.state_words, "the state is not of this game");
        state.words().as_ptr().cast()
    }

    #[inline]
    fn writable(&self, state: &mut State) -> *mut c_void {
        self.readable(state);
        state.words_mut().as_mut_ptr().cast()
    }
}

#[cold]
fn bad_count(count: u32, room: usize) -> Fault {
    match count {
        0 => broken("gave no legal move in a game that is not over"),
        _ => broken(format_args!("gave {count} moves, more than their `max_moves` of {room}")),
    }
}

fn checked_index(game: &Game, raw: u32, count: usize, what: &str) -> Result<Option<usize>> {
    match ffi::present(raw).map(|index| index as usize) {
        Some(index) if index >= count => Err(game.broken(format_args!(
            "gave {what} {index}, but the game's {what}s are 0 to {}",
            count - 1
        ))),
        index => Ok(index),
    }
}

fn is_word(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}
