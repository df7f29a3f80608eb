//! A game that rules have created.

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::{Arc, OnceLock};

use super::context::Calls;
use super::{broken, extension, log, required};
use crate::ffi::{self, Keep};
use crate::{
    Cell, Fault, FaultKind, Lines, MAX_AXES, MAX_MARKS, MAX_MOVES, MAX_STATE_SIZE, Options, Plugin,
    Result, Shape, Variable, abi,
};

/// Reads a cell in the variant's notation, or says why the text is not a cell.
pub type CellFinder<'a> = &'a dyn Fn(&Shape, &str) -> std::result::Result<Cell, String>;

/// Rules with their options fixed. It is immutable, cheap to clone, and shared by all threads.
/// A [`crate::Position`] plays it.
#[derive(Clone)]
pub struct Game(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub(super) rules: abi::Rules,
    pub(super) calls: Calls,
    pub(super) handle: *mut c_void,
    pub(super) info: abi::Info,
    shape: Shape,
    move_limit: usize,
    marks: OnceLock<Vec<String>>,
    pub(super) lines: OnceLock<Result<Option<Lines>>>,
    pub(super) variables: OnceLock<Result<Vec<Variable>>>,
    /// A strategy may know of fields past ours, so it is lent the rules' own tables.
    original_rules: *const abi::Rules,
    original_info: *const abi::Info,
    file: Option<CString>,
    _hold: Hold,
}

// SAFETY: the ABI makes a game immutable and open to all threads.
unsafe impl Send for Inner {}
// SAFETY: as for `Send`.
unsafe impl Sync for Inner {}

/// Keeps a game alive, and releases it when dropped.
enum Hold {
    Created { plugin: Plugin, handle: *mut c_void },
    Lent(abi::Game),
}

impl Hold {
    fn file(&self) -> Option<CString> {
        match self {
            Self::Created { plugin, .. } => plugin.file().map(CString::from),
            Self::Lent(game) => {
                // SAFETY: the host's text lives as long as the game that is held.
                (!game.file.is_null()).then(|| unsafe { CStr::from_ptr(game.file) }.into())
            }
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        // SAFETY: each hold stands for one `create` or one `retain`, and is dropped once.
        unsafe {
            match self {
                Self::Created { plugin, handle } => plugin
                    .rules_table()
                    .ok()
                    .and_then(|rules| rules.destroy)
                    .map(|destroy| destroy(*handle)),
                Self::Lent(game) => game.release.map(|release| release(game.host)),
            };
        }
    }
}

impl Plugin {
    /// Asks these rules for a game. The default move limit is 20 times the cells, and at least 1,000.
    pub fn create_game(
        &self,
        seats: usize,
        options: &Options,
        move_limit: Option<usize>,
        find_cell: CellFinder,
    ) -> Result<Game> {
        self.ask_for_game(seats, options, move_limit, find_cell).map_err(|fault| {
            match fault.kind() {
                FaultKind::Refused => fault,
                FaultKind::Failed | FaultKind::Rules => fault.in_file(self.file()),
            }
        })
    }

    fn ask_for_game(
        &self,
        seats: usize,
        options: &Options,
        move_limit: Option<usize>,
        find_cell: CellFinder,
    ) -> Result<Game> {
        let (rules, manifest) = (self.rules_table()?, self.manifest());
        if !manifest.seats.contains(&seats) {
            return Err(Fault::refused(format!(
                "the rules `{}` are not for {seats} players",
                manifest.name
            )));
        }
        let (create, info) = (required(rules.create, "create")?, required(rules.info, "info")?);
        let mut keep = Keep::default();
        let (options, option_count) = self.raw_options(options, &mut keep);
        let setup = abi::RulesSetup {
            size: ffi::size::<abi::RulesSetup>(),
            seats: seats as u32,
            data: self.data(),
            options,
            option_count,
            log: Some(log::log),
            host: (&raw const find_cell).cast(),
            find_cell: Some(call_cell_finder),
        };
        let mut fault = abi::Fault::EMPTY;
        // SAFETY: all that `setup` points to outlives the call, and the hold keeps the game alive.
        let game = unsafe {
            let handle = create(&setup, &mut fault);
            if handle.is_null() {
                return Err(fault.take("create"));
            }
            let hold = Hold::Created { plugin: self.clone(), handle };
            Game::checked((*self.descriptor()).rules, handle, info(handle), move_limit, hold)?
        };
        if game.seats() != seats {
            return Err(broken(format_args!(
                "made a game for {} seats when asked for {seats}",
                game.seats()
            )));
        }
        game.check_marks()?;
        Ok(game)
    }
}

unsafe extern "C" fn call_cell_finder(
    host: *const c_void,
    sizes: *const u32,
    axes: u32,
    text: *const c_char,
    cell: *mut u32,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: `host` is the finder that `create_game` lent, and the ABI guarantees the rest.
    unsafe {
        let find = *host.cast::<CellFinder>();
        let found = shape_of(ffi::slice(sizes, axes as usize))
            .and_then(|shape| find(&shape, &ffi::text(text)).map_err(Fault::refused));
        found.map(|found| *cell = found as u32).map_err(|error| (*fault).set(&error)).is_ok()
    }
}

fn shape_of(sizes: &[u32]) -> Result<Shape> {
    Shape::new(&sizes.iter().map(|&size| size as usize).collect::<Vec<_>>())
}

unsafe extern "C" fn retain(host: *const c_void) {
    // SAFETY: `host` is the `Arc` that `Game::lend` gave, and it is still held.
    unsafe { Arc::increment_strong_count(host.cast::<Inner>()) }
}

unsafe extern "C" fn release(host: *const c_void) {
    // SAFETY: the ABI pairs each `release` with an earlier `retain`.
    unsafe { Arc::decrement_strong_count(host.cast::<Inner>()) }
}

impl Game {
    /// # Safety
    /// `raw` is as a host lends it to a strategy.
    pub(crate) unsafe fn lent(raw: &abi::Game) -> Result<Self> {
        let retain = required(raw.retain, "retain")?;
        // SAFETY: as the caller promises. The hold pairs this `retain` with a `release`.
        unsafe {
            retain(raw.host);
            Self::checked(
                raw.rules,
                raw.handle,
                raw.info,
                Some(raw.move_limit as usize),
                Hold::Lent(*raw),
            )
        }
    }

    /// Valid for as long as this game is.
    pub(super) fn lend(&self) -> abi::Game {
        abi::Game {
            size: ffi::size::<abi::Game>(),
            move_limit: self.0.move_limit as u32,
            rules: self.0.original_rules,
            handle: self.0.handle,
            info: self.0.original_info,
            host: Arc::as_ptr(&self.0).cast(),
            retain: Some(retain),
            release: Some(release),
            file: self.0.file.as_deref().map_or(std::ptr::null(), CStr::as_ptr),
        }
    }

    /// # Safety
    /// The pointers are those of one game, which `hold` keeps alive.
    unsafe fn checked(
        original_rules: *const abi::Rules,
        handle: *mut c_void,
        original_info: *const abi::Info,
        move_limit: Option<usize>,
        hold: Hold,
    ) -> Result<Self> {
        // SAFETY: as the caller promises.
        let tables = unsafe { ffi::read_sized(original_rules).zip(ffi::read_sized(original_info)) };
        let (rules, info) = tables.ok_or_else(|| broken("gave no info"))?;
        if info.size == 0 {
            return Err(broken("gave info whose `size` is 0; set it to the struct's `sizeof`"));
        }
        if info.features & !abi::FEATURE_REPEATS != 0 {
            return Err(Fault::refused(
                "the game needs a feature that came in a later release of noughts",
            ));
        }
        let within =
            |what: &str, value: u32, max: usize| match (1..=max).contains(&(value as usize)) {
                true => Ok(()),
                false => Err(broken(format_args!(
                    "gave {value} as their `{what}`, which must be from 1 to {max}"
                ))),
            };
        within("axes", info.axes, MAX_AXES)?;
        within("mark_count", info.mark_count, MAX_MARKS)?;
        within("state_size", info.state_size, MAX_STATE_SIZE)?;
        within("key_size", info.key_size, info.state_size as usize)?;
        within("max_moves", info.max_moves, MAX_MOVES)?;
        let shape = shape_of(&info.sizes[..info.axes as usize])
            .map_err(|fault| broken(format_args!("gave a bad board: {fault}")))?;
        let move_limit =
            move_limit.unwrap_or((20 * shape.cells()).max(1000)).min(u32::MAX as usize);
        let (calls, marks, lines) = (Calls::of(&rules)?, OnceLock::new(), OnceLock::new());
        Ok(Self(Arc::new(Inner {
            rules,
            calls,
            handle,
            info,
            shape,
            move_limit,
            marks,
            lines,
            variables: OnceLock::new(),
            original_rules,
            original_info,
            file: hold.file(),
            _hold: hold,
        })))
    }

    fn check_marks(&self) -> Result<()> {
        let marks = self.marks();
        if marks.len() < if self.seats_own_marks() { self.seats() } else { 1 } {
            return Err(broken(format_args!(
                "gave {} marks for {} seats",
                marks.len(),
                self.seats()
            )));
        }
        for (index, mark) in marks.iter().enumerate() {
            if mark.is_empty()
                || mark.chars().count() > 8
                || mark.contains(|c: char| c.is_whitespace() || c.is_control() || c == '@')
            {
                return Err(broken(format_args!(
                    "gave the mark {mark:?}; a mark is 1 to 8 characters, with no space or `@`"
                )));
            }
            if marks[..index].contains(mark) {
                return Err(broken(format_args!("gave the mark {mark:?} twice")));
            }
        }
        Ok(())
    }

    /// Marks a fault as caused by these rules.
    #[cold]
    pub(super) fn blame(&self, fault: Fault) -> Fault {
        fault.of_rules().in_file(self.0.file.as_deref())
    }

    #[cold]
    pub(super) fn broken(&self, what: impl std::fmt::Display) -> Fault {
        self.blame(broken(what))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// # Safety
    /// `T` is the struct of the extension `name`.
    pub(super) unsafe fn extension<T: Copy>(&self, name: &CStr) -> Result<Option<T>> {
        // SAFETY: the game is alive, and the caller guarantees the type.
        unsafe { extension(self.0.rules.extension, self.0.handle, name) }
            .map_err(|fault| self.blame(fault))
    }

    /// The axes of the board.
    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// How many play.
    #[inline]
    pub fn seats(&self) -> usize {
        self.0.info.seats as usize
    }

    /// The name of each [`Mark`](crate::Mark).
    pub fn marks(&self) -> &[String] {
        let abi::Info { marks, mark_count, .. } = self.0.info;
        // SAFETY: what the info points to lives as long as the game.
        self.0.marks.get_or_init(|| unsafe {
            ffi::slice(marks, mark_count as usize)
                .iter()
                .map(|&mark| ffi::text(mark).into_owned())
                .collect()
        })
    }

    /// Mark `n` is seat `n`'s.
    pub fn seats_own_marks(&self) -> bool {
        self.0.info.seats_own_marks
    }

    /// Marks fall down their column, so people may leave out a move's row.
    pub fn marks_fall(&self) -> bool {
        self.0.info.marks_fall
    }

    /// Whether a position can occur more than once in a game.
    #[inline]
    pub fn repeats(&self) -> bool {
        self.0.info.features & abi::FEATURE_REPEATS != 0
    }

    /// The bytes in one state.
    #[inline]
    pub fn state_size(&self) -> usize {
        self.0.info.state_size as usize
    }

    /// The bytes at the start of a state that make its [key](crate::Position::key).
    #[inline]
    pub fn key_size(&self) -> usize {
        self.0.info.key_size as usize
    }

    /// The most legal moves in any position.
    #[inline]
    pub fn max_moves(&self) -> usize {
        self.0.info.max_moves as usize
    }

    /// A game that reaches this many moves is a draw.
    #[inline]
    pub fn move_limit(&self) -> usize {
        self.0.move_limit
    }

    /// The rules in words.
    pub fn summary(&self) -> String {
        // SAFETY: what the info points to lives as long as the game.
        unsafe { ffi::text(self.0.info.summary) }.into_owned()
    }
}
