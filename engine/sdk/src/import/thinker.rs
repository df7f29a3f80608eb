//! A player that a strategy has created.

use std::ffi::{c_char, c_void};

use super::{extension, log, required};
use crate::ffi::{self, Keep};
use crate::{
    Analysis, Fault, Game, Move, Options, Plugin, Position, Report, Result, Search, Supervisor,
    Verdict, abi,
};

/// One seat's player for one game. Whether its moves are legal is for the caller to check.
pub struct Thinker {
    handle: *mut c_void,
    table: abi::Strategy,
    fault: Box<abi::Fault>,
    game: Game,
    _lent: std::rc::Rc<abi::Game>,
    _plugin: Plugin,
}

impl Plugin {
    /// Asks this strategy for a player.
    pub fn create_thinker(&self, game: &Game, options: &Options) -> Result<Thinker> {
        let table = self.strategy_table()?;
        let create = required(table.create, "create")?;
        let (mut keep, lent, mut fault) =
            (Keep::default(), std::rc::Rc::new(game.lend()), Box::new(abi::Fault::EMPTY));
        let (options, option_count) = self.raw_options(options, &mut keep);
        let setup = abi::StrategySetup {
            size: ffi::size::<abi::StrategySetup>(),
            data: self.data(),
            options,
            option_count,
            log: Some(log::log),
            game: &*lent,
        };
        // SAFETY: all that `setup` points to outlives the call, and the thinker keeps the game.
        let handle = unsafe { create(&setup, &mut *fault) };
        if handle.is_null() {
            return Err(fault.take("create"));
        }
        Ok(Thinker { handle, table, fault, game: game.clone(), _lent: lent, _plugin: self.clone() })
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        if let Some(destroy) = self.table.destroy {
            // SAFETY: the handle came from `create`, on this thread.
            unsafe { destroy(self.handle) }
        }
    }
}

impl Thinker {
    /// Asks for a move in an unfinished position of its own game.
    #[inline]
    pub fn choose(&mut self, position: &Position, search: &Search) -> Result<Move> {
        let (choose, mut mv) = (required(self.table.choose, "choose")?, abi::NONE);
        let raw = self.lend(position, search)?;
        // SAFETY: the handle is alive, and all that `raw` points to outlives the call.
        if unsafe { choose(self.handle, &raw, &mut mv, &mut *self.fault) } {
            Ok(mv)
        } else {
            Err(self.fault.take("choose"))
        }
    }

    /// Resets it for another game, if its strategy can. After `false`, it must not be used again.
    pub fn restart(&mut self) -> bool {
        // SAFETY: the handle is alive.
        self.table.restart.is_some_and(|restart| unsafe { restart(self.handle, &mut *self.fault) })
    }

    /// Judges the position and each of `moves`. `None` if the strategy does not offer `analyse/1`.
    pub fn analyse(
        &mut self,
        position: &Position,
        moves: &[Move],
        search: &Search,
    ) -> Result<Option<Analysis>> {
        // SAFETY: the handle is alive, and the extension's type goes with its name.
        let offered = unsafe { extension(self.table.extension, self.handle, abi::ANALYSE) }?;
        let Some(abi::Analyse { run: Some(run), .. }) = offered else { return Ok(None) };
        let unjudged = |mv| Verdict { mv, ..Verdict::default() }.to_raw();
        let (mut overall, mut each) =
            (unjudged(None), moves.iter().map(|&mv| unjudged(Some(mv))).collect::<Vec<_>>());
        let raw = self.lend(position, search)?;
        // SAFETY: as in `choose`, and `each` has as many verdicts as the call is told.
        if !unsafe {
            run(
                self.handle,
                &raw,
                &mut overall,
                each.as_mut_ptr(),
                each.len() as u32,
                &mut *self.fault,
            )
        } {
            return Err(self.fault.take("analyse/1"));
        }
        let moves = each
            .into_iter()
            .zip(moves)
            .map(|(raw, &mv)| Verdict { mv: Some(mv), ..Verdict::from_raw(raw) })
            .collect();
        Ok(Some(Analysis { position: Verdict::from_raw(overall), moves }))
    }

    /// Valid for as long as `position` and `search` are borrowed.
    #[inline]
    fn lend(&self, position: &Position, search: &Search) -> Result<abi::Search> {
        if position.game().0.handle != self.game.0.handle || position.turn().is_none() {
            return Err(Fault::failed(
                "a strategy can only be asked about an unfinished position of its own game",
            ));
        }
        Ok(abi::Search {
            size: ffi::size::<abi::Search>(),
            threads: ffi::index_to_raw(Some(search.threads)),
            state: position.state().words().as_ptr().cast(),
            history: position.history().as_ptr(),
            history_length: position.history().len() as u32,
            seed: search.seed,
            nodes: search.nodes.unwrap_or(u64::MAX),
            memory: search.memory as u64,
            host: (&raw const search.supervisor).cast(),
            time_left: Some(time_left),
            report: Some(report),
            print: Some(print),
        })
    }
}

/// # Safety
/// `host` is that of a search which is still lent.
unsafe fn supervisor<'a>(host: *const c_void) -> &'a dyn Supervisor {
    // SAFETY: `lend` made it point to the search's supervisor.
    unsafe { *host.cast::<&dyn Supervisor>() }
}

unsafe extern "C" fn time_left(host: *const c_void) -> f64 {
    // SAFETY: the ABI allows a search's callbacks only while it is lent.
    unsafe { supervisor(host) }.time_left()
}

unsafe extern "C" fn report(host: *const c_void, report: *const abi::Report) {
    // SAFETY: as in `time_left`, and the report is valid during the call.
    unsafe { ffi::read_sized(report).map(|raw| supervisor(host).report(Report::from_raw(raw))) };
}

unsafe extern "C" fn print(host: *const c_void, text: *const c_char) {
    // SAFETY: as in `time_left`, and the text is valid during the call.
    unsafe { supervisor(host).print(&ffi::text(text)) }
}
