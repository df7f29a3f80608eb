//! A [`Strategy`] behind the C ABI.
//!
//! Every `extern` function here relies on the ABI's promises: its handle came from the matching
//! `create`, and each pointer is valid for the size that the ABI gives it.

use std::ffi::{CStr, c_char, c_void};

use super::{Factory, Table, assemble, drop_handle, guard, incomplete, into_handle};
use crate::{
    Fault, Game, Logger, Manifest, Options, Plugin, Position, Report, Result, Search, State,
    Strategy, Supervisor, abi, ffi,
};

impl Plugin {
    /// Makes a plugin of a strategy. `make` is called for each player, and may refuse a game that
    /// it cannot play with [`Fault::refused`].
    pub fn strategy<S, F>(manifest: Manifest, make: F) -> Self
    where
        S: Strategy,
        F: Fn(&StrategySetup) -> Result<S> + Send + Sync + 'static,
    {
        let table = abi::Strategy {
            size: ffi::size::<abi::Strategy>(),
            create: Some(create::<S, F>),
            destroy: Some(drop_handle::<Player<S>>),
            choose: Some(choose::<S>),
            extension: Some(extension::<S>),
            restart: Some(restart::<S, F>),
        };
        assemble(manifest, Table::Strategy(table), make)
    }
}

/// What a strategy is given before its game.
pub struct StrategySetup {
    /// The game that it will play.
    pub game: Game,
    /// Checked against the manifest, with defaults filled in.
    pub options: Options,
    /// The host's log.
    pub logger: Logger,
}

struct Player<S> {
    strategy: S,
    setup: StrategySetup,
    /// The descriptor's `data`.
    factory: *const c_void,
    position: Position,
    analyse: abi::Analyse,
}

struct Callbacks(abi::Search);

// SAFETY: the ABI lets any thread use a search's callbacks.
unsafe impl Sync for Callbacks {}

impl Supervisor for Callbacks {
    fn time_left(&self) -> f64 {
        // SAFETY: a `Callbacks` exists only during the call that lent the search.
        self.0.time_left.map_or(f64::INFINITY, |time_left| unsafe { time_left(self.0.host) })
    }

    fn report(&self, report: Report) {
        if let Some(send) = self.0.report {
            // SAFETY: as in `time_left`.
            unsafe { send(self.0.host, &report.to_raw()) }
        }
    }

    fn print(&self, text: &str) {
        if let Some(print) = self.0.print {
            // SAFETY: as in `time_left`.
            unsafe { print(self.0.host, ffi::c_string(text).as_ptr()) }
        }
    }
}

unsafe extern "C" fn create<S: Strategy, F: Fn(&StrategySetup) -> Result<S>>(
    setup: *const abi::StrategySetup,
    fault: *mut abi::Fault,
) -> *mut c_void {
    // SAFETY: see the module's note. `data` is the factory that `assemble` put in the descriptor.
    into_handle(unsafe {
        guard(fault, || {
            let raw = ffi::read_sized(setup).ok_or_else(|| incomplete("setup"))?;
            let factory = &*raw.data.cast::<Factory<F>>();
            let game = Game::lent(&ffi::read_sized(raw.game).ok_or_else(|| incomplete("game"))?)?;
            let setup = StrategySetup {
                game,
                options: factory.options(raw.options, raw.option_count),
                logger: Logger(raw.log),
            };
            Ok(Player {
                strategy: (factory.create)(&setup)?,
                position: Position::start(&setup.game)?,
                setup,
                factory: raw.data,
                analyse: abi::Analyse {
                    size: ffi::size::<abi::Analyse>(),
                    run: Some(analyse::<S>),
                },
            })
        })
    })
}

unsafe extern "C" fn restart<S: Strategy, F: Fn(&StrategySetup) -> Result<S>>(
    player: *mut c_void,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note. The factory lives as long as the plugin, and so the player.
    unsafe {
        let player = &mut *player.cast::<Player<S>>();
        let create = &(*player.factory.cast::<Factory<F>>()).create;
        guard(fault, || create(&player.setup).map(|fresh| player.strategy = fresh)).is_some()
    }
}

/// # Safety
/// See the module's note.
unsafe fn searching<S>(
    player: *mut c_void,
    search: *const abi::Search,
    fault: *mut abi::Fault,
    call: impl FnOnce(&mut S, &mut Position, &Search) -> Result<()>,
) -> bool {
    // SAFETY: as the caller promises. Only its own thread uses a player, one call at a time.
    unsafe {
        guard(fault, || {
            let player = &mut *player.cast::<Player<S>>();
            let raw = ffi::read_sized(search).ok_or_else(|| incomplete("search"))?;
            if !player.position.game().is(&player.setup.game) {
                return Err(Fault::failed(
                    "the strategy replaced its position with one of another game",
                ));
            }
            let state = State::from_words(ffi::slice(
                raw.state.cast(),
                player.setup.game.state_size().div_ceil(8),
            ));
            player.position.follow(state, ffi::slice(raw.history, raw.history_length as usize))?;
            let search = Search {
                seed: raw.seed,
                nodes: (raw.nodes != u64::MAX).then_some(raw.nodes),
                threads: raw.threads.max(1) as usize,
                memory: usize::try_from(raw.memory).unwrap_or(usize::MAX),
                supervisor: &Callbacks(raw),
            };
            call(&mut player.strategy, &mut player.position, &search)
        })
        .is_some()
    }
}

unsafe extern "C" fn choose<S: Strategy>(
    player: *mut c_void,
    search: *const abi::Search,
    mv: *mut u32,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note.
    unsafe {
        searching::<S>(player, search, fault, |strategy, position, search| {
            strategy.choose(position, search).map(|chosen| *mv = chosen)
        })
    }
}

unsafe extern "C" fn analyse<S: Strategy>(
    player: *mut c_void,
    search: *const abi::Search,
    verdict: *mut abi::Verdict,
    moves: *mut abi::Verdict,
    count: u32,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note. No more than `count` verdicts are written.
    unsafe {
        searching::<S>(player, search, fault, |strategy, position, search| {
            let asked: Vec<_> =
                ffi::slice(moves, count as usize).iter().map(|raw| raw.mv).collect();
            let analysis = strategy.analyse(position, &asked, search)?;
            *verdict = analysis.position.to_raw();
            for (index, (judged, mv)) in analysis.moves.into_iter().zip(asked).enumerate() {
                *moves.add(index) = abi::Verdict { mv, ..judged.to_raw() };
            }
            Ok(())
        })
    }
}

unsafe extern "C" fn extension<S: Strategy>(
    player: *mut c_void,
    name: *const c_char,
    _fault: *mut abi::Fault,
) -> *const c_void {
    // SAFETY: see the module's note.
    unsafe {
        let offered = S::ANALYSES && CStr::from_ptr(name) == abi::ANALYSE;
        if offered {
            (&raw const (*player.cast::<Player<S>>()).analyse).cast()
        } else {
            std::ptr::null()
        }
    }
}
