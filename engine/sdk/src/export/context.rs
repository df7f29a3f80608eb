//! One thread's calls to [`Rules`], behind the C ABI.
//!
//! Every `extern` function here relies on the ABI's promises: its handle came from the matching
//! `open`, and each pointer is valid for the size that the ABI gives it.

use std::ffi::{c_char, c_void};

use super::{MoveSink, guard};
use crate::ffi::{self, index_to_raw};
use crate::{
    Blueprint, CellNotes, CellView, Fault, MoveParts, Result, Rng, Rules, Seats, Standing, State,
    View, abi,
};

/// What a context's handle points to.
pub(super) struct Opened<R> {
    rules: R,
    state_words: usize,
    max_moves: usize,
    cells: usize,
    /// How many numbers each variable has.
    variable_sizes: Vec<usize>,
}

impl<R> Opened<R> {
    pub(super) fn new(Blueprint { info, open, variables, .. }: &Blueprint<R>) -> Result<Self> {
        let (state_words, cells) = (info.state_size.div_ceil(8), info.shape.cells());
        let variable_sizes = variables.iter().map(|each| each.length.unwrap_or(1)).collect();
        Ok(Self { rules: open()?, state_words, max_moves: info.max_moves, cells, variable_sizes })
    }
}

/// # Safety
/// See the module's note.
#[inline]
unsafe fn reading<R>(
    context: *mut c_void,
    state: *const c_void,
    fault: *mut abi::Fault,
    call: impl FnOnce(&mut Opened<R>, &State) -> Result<()>,
) -> bool {
    // SAFETY: as the caller promises. Only its own thread uses a context, one call at a time.
    unsafe {
        let opened = &mut *context.cast::<Opened<R>>();
        let state = State::from_words(std::slice::from_raw_parts(state.cast(), opened.state_words));
        guard(fault, || call(opened, state)).is_some()
    }
}

/// # Safety
/// See the module's note.
#[inline]
unsafe fn writing<R>(
    context: *mut c_void,
    state: *mut c_void,
    fault: *mut abi::Fault,
    call: impl FnOnce(&mut R, &mut State) -> Result<()>,
) -> bool {
    // SAFETY: as the caller promises. Only its own thread uses a context, one call at a time.
    unsafe {
        let opened = &mut *context.cast::<Opened<R>>();
        let state =
            State::from_words_mut(std::slice::from_raw_parts_mut(state.cast(), opened.state_words));
        guard(fault, || call(&mut opened.rules, state)).is_some()
    }
}

pub(super) unsafe extern "C" fn start<R: Rules>(
    context: *mut c_void,
    state: *mut c_void,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note.
    unsafe { writing(context, state, fault, R::start) }
}

pub(super) unsafe extern "C" fn play<R: Rules>(
    context: *mut c_void,
    state: *mut c_void,
    mv: u32,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note.
    unsafe { writing::<R>(context, state, fault, |rules, state| rules.play(state, mv)) }
}

pub(super) unsafe extern "C" fn moves<R: Rules>(
    context: *mut c_void,
    state: *const c_void,
    moves: *mut u32,
    count: *mut u32,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note. A count past the room is the caller's to refuse.
    unsafe {
        reading::<R>(context, state, fault, |opened, state| {
            let mut sink = MoveSink {
                slots: std::slice::from_raw_parts_mut(moves.cast(), opened.max_moves),
                count: 0,
            };
            opened.rules.moves(state, &mut sink)?;
            *count = index_to_raw(Some(sink.count));
            Ok(())
        })
    }
}

pub(super) unsafe extern "C" fn standing<R: Rules>(
    context: *mut c_void,
    state: *const c_void,
    out: *mut abi::Standing,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note.
    unsafe {
        reading::<R>(context, state, fault, |opened, state| {
            *out = match opened.rules.standing(state)? {
                Standing::Turn(seat) => {
                    abi::Standing { turn: index_to_raw(Some(seat)), winners: 0 }
                }
                Standing::Over(winners) => abi::Standing { turn: abi::NONE, winners: winners.0 },
            };
            Ok(())
        })
    }
}

pub(super) unsafe extern "C" fn view<R: Rules>(
    context: *mut c_void,
    state: *const c_void,
    out: *mut abi::View,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note. Every release's `View` has the fields that are written.
    unsafe {
        reading::<R>(context, state, fault, |opened, state| {
            let mut view =
                View { cells: vec![CellView::default(); opened.cells], status: String::new() };
            opened.rules.view(state, &mut view)?;
            for (raw, cell) in std::slice::from_raw_parts_mut((*out).cells, opened.cells)
                .iter_mut()
                .zip(view.cells)
            {
                let flags = [
                    (cell.blocked, abi::CELL_BLOCKED),
                    (cell.closed, abi::CELL_CLOSED),
                    (cell.winning, abi::CELL_WINNING),
                ];
                *raw = abi::CellView {
                    mark: index_to_raw(cell.mark),
                    claim: index_to_raw(cell.claim),
                    flags: ffi::bits(flags),
                };
            }
            ffi::write_buffer(&mut (*out).status, &view.status);
            Ok(())
        })
    }
}

pub(super) unsafe extern "C" fn describe<R: Rules>(
    context: *mut c_void,
    mv: u32,
    out: *mut abi::MoveParts,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note. Every release's `MoveParts` has the fields that are written.
    unsafe {
        guard(fault, || {
            let (parts, out) = ((*context.cast::<Opened<R>>()).rules.describe(mv)?, &mut *out);
            (out.from, out.to, out.mark) =
                (index_to_raw(parts.from), index_to_raw(parts.to), index_to_raw(parts.mark));
            let word = parts.word.unwrap_or_default();
            if word.len() >= out.word.len() {
                return Err(Fault::failed(format!(
                    "the move word `{word}` is longer than {} bytes",
                    out.word.len() - 1
                )));
            }
            ffi::write_buffer(&mut out.word, &word);
            Ok(())
        })
        .is_some()
    }
}

pub(super) unsafe extern "C" fn playouts<R: Rules>(
    context: *mut c_void,
    state: *const c_void,
    moves_left: u32,
    seed: *mut u64,
    winners: *mut u64,
    count: u32,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note. `Seats` is a transparent `u64`.
    unsafe {
        reading::<R>(context, state, fault, |opened, state| {
            let mut rng = Rng(*seed);
            let winners = std::slice::from_raw_parts_mut(winners.cast::<Seats>(), count as usize);
            opened.rules.playouts(state, moves_left as usize, &mut rng, winners)?;
            *seed = rng.0;
            Ok(())
        })
    }
}

pub(super) unsafe extern "C" fn estimate<R: Rules>(
    context: *mut c_void,
    state: *const c_void,
    lead: *mut f64,
    draw: *mut f64,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note.
    unsafe {
        reading::<R>(context, state, fault, |opened, state| {
            opened
                .rules
                .estimate(state)
                .map(|estimate| (*lead, *draw) = (estimate.lead, estimate.draw))
        })
    }
}

pub(super) unsafe extern "C" fn variable<R: Rules>(
    context: *mut c_void,
    state: *const c_void,
    index: u32,
    values: *mut i64,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note.
    unsafe {
        reading::<R>(context, state, fault, |opened, state| {
            let values =
                std::slice::from_raw_parts_mut(values, opened.variable_sizes[index as usize]);
            opened.rules.variable(state, index as usize, values)
        })
    }
}

pub(super) unsafe extern "C" fn why_not<R: Rules>(
    context: *mut c_void,
    state: *const c_void,
    parts: *const abi::MoveParts,
    reason: *mut c_char,
    room: u32,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note. Every release's `MoveParts` has the fields that are read.
    unsafe {
        reading::<R>(context, state, fault, |opened, state| {
            let abi::MoveParts { from, to, mark, word, .. } = *parts;
            let [from, to, mark] =
                [from, to, mark].map(|raw| ffi::present(raw).map(|raw| raw as usize));
            let word = (word[0] != 0).then(|| ffi::read_buffer(&word));
            let text = opened.rules.why_not(state, &MoveParts { from, to, mark, word })?;
            let buffer = std::slice::from_raw_parts_mut(reason, room as usize);
            ffi::write_buffer(buffer, &text.unwrap_or_default());
            Ok(())
        })
    }
}

pub(super) unsafe extern "C" fn cell_notes<R: Rules>(
    context: *mut c_void,
    state: *const c_void,
    out: *mut u32,
    fault: *mut abi::Fault,
) -> bool {
    // SAFETY: see the module's note.
    unsafe {
        reading::<R>(context, state, fault, |opened, state| {
            let (mut notes, out) =
                (CellNotes::default(), std::slice::from_raw_parts_mut(out, opened.cells));
            opened.rules.cell_notes(state, &mut notes)?;
            notes.forbidden.iter().for_each(|&cell| out[cell] |= abi::NOTE_FORBIDDEN);
            notes.vanishing.iter().for_each(|&cell| out[cell] |= abi::NOTE_VANISHING);
            Ok(())
        })
    }
}
