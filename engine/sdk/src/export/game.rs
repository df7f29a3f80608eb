//! A game of [`Rules`] behind the C ABI: how it is created, its facts and its extensions.
//!
//! Every `extern` function here relies on the ABI's promises: its handle came from the matching
//! `create`, and each pointer is valid for the size that the ABI gives it.

use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;

use super::context::{self, Opened};
use super::{Factory, Table, assemble, drop_handle, guard, incomplete, into_handle};
use crate::ffi::{self, Keep, index_to_raw};
use crate::{
    Blueprint, Cell, Info, Lines, Logger, MAX_AXES, Manifest, Options, Plugin, Result, Rules,
    Shape, Value, Variable, abi,
};

impl Plugin {
    /// Makes a plugin of rules. `make` is called for each game, and may refuse its options with
    /// [`Fault::refused`](crate::Fault::refused).
    pub fn rules<R, F>(manifest: Manifest, make: F) -> Self
    where
        R: Rules,
        F: Fn(&Setup) -> Result<Blueprint<R>> + Send + Sync + 'static,
    {
        let table = abi::Rules {
            size: ffi::size::<abi::Rules>(),
            min_seats: *manifest.seats.start() as u32,
            max_seats: *manifest.seats.end() as u32,
            create: Some(create::<R, F>),
            destroy: Some(drop_handle::<Created<R>>),
            info: Some(info::<R>),
            open: Some(open::<R>),
            close: Some(drop_handle::<Opened<R>>),
            start: Some(context::start::<R>),
            moves: Some(context::moves::<R>),
            play: Some(context::play::<R>),
            standing: Some(context::standing::<R>),
            view: Some(context::view::<R>),
            describe: Some(context::describe::<R>),
            extension: Some(extension::<R>),
        };
        assemble(manifest, Table::Rules(table), make)
    }
}

/// What rules are given to create a game.
pub struct Setup {
    /// How many will play. It is within the manifest's range.
    pub seats: usize,
    /// Checked against the manifest, with defaults filled in.
    pub options: Options,
    /// The host's log.
    pub logger: Logger,
    raw: abi::RulesSetup,
}

impl Setup {
    /// The cells that an option lists, on a board of this shape.
    pub fn cells(&self, option: &str, shape: &Shape) -> Result<Vec<Cell>> {
        let Some(Value::Cells(names)) = self.options.get(option) else { return Ok(Vec::new()) };
        let find_cell = self.raw.find_cell.ok_or_else(|| incomplete("way to read cells"))?;
        let sizes = raw_sizes(shape);
        let mut fault = abi::Fault::EMPTY;
        let find = |name: &String| {
            let (name, mut cell) = (ffi::c_string(name), 0);
            // SAFETY: a `Setup` exists only during `create`, while the callback is valid.
            let found = unsafe {
                find_cell(
                    self.raw.host,
                    sizes.as_ptr(),
                    shape.sizes().len() as u32,
                    name.as_ptr(),
                    &mut cell,
                    &mut fault,
                )
            };
            if found { Ok(cell as Cell) } else { Err(fault.take("find_cell").in_option(option)) }
        };
        names.iter().map(find).collect()
    }
}

struct Created<R> {
    blueprint: Blueprint<R>,
    info: abi::Info,
    positional: Option<abi::Positional>,
    playouts: abi::Playouts,
    estimate: abi::Estimate,
    variables: (abi::Variables, Vec<u32>),
    why_not: abi::WhyNot,
    cell_notes: abi::CellNotes,
    lines: OnceLock<Option<(abi::Lines, Lines)>>,
    symmetries: OnceLock<Option<(abi::Symmetries, Vec<u32>)>>,
    _keep: Keep,
}

fn raw_sizes(shape: &Shape) -> [u32; MAX_AXES] {
    std::array::from_fn(|axis| shape.sizes().get(axis).map_or(0, |&size| size as u32))
}

fn raw_info(info: &Info, keep: &mut Keep) -> abi::Info {
    abi::Info {
        size: ffi::size::<abi::Info>(),
        features: ffi::bits([(info.repeats, abi::FEATURE_REPEATS)]),
        axes: info.shape.sizes().len() as u32,
        sizes: raw_sizes(&info.shape),
        seats: index_to_raw(Some(info.seats)),
        marks: keep.texts(&info.marks),
        mark_count: info.marks.len() as u32,
        seats_own_marks: info.seats_own_marks,
        marks_fall: info.marks_fall,
        state_size: index_to_raw(Some(info.state_size)),
        key_size: index_to_raw(Some(info.key_size)),
        max_moves: index_to_raw(Some(info.max_moves)),
        summary: keep.text(&info.summary),
    }
}

/// With the lengths that it points to.
fn raw_variables<R: Rules>(variables: &[Variable], keep: &mut Keep) -> (abi::Variables, Vec<u32>) {
    let (names, lengths): (Vec<_>, Vec<_>) =
        variables.iter().map(|each| (each.name.clone(), index_to_raw(each.length))).unzip();
    let raw = abi::Variables {
        size: ffi::size::<abi::Variables>(),
        count: variables.len() as u32,
        names: keep.texts(&names),
        lengths: lengths.as_ptr(),
        read: Some(context::variable::<R>),
    };
    (raw, lengths)
}

unsafe extern "C" fn create<R: Rules, F: Fn(&Setup) -> Result<Blueprint<R>>>(
    setup: *const abi::RulesSetup,
    fault: *mut abi::Fault,
) -> *mut c_void {
    // SAFETY: see the module's note. `data` is the factory that `assemble` put in the descriptor.
    into_handle(unsafe {
        guard(fault, || {
            let raw = ffi::read_sized(setup).ok_or_else(|| incomplete("setup"))?;
            let factory = &*raw.data.cast::<Factory<F>>();
            let options = factory.options(raw.options, raw.option_count);
            let blueprint = (factory.create)(&Setup {
                seats: raw.seats as usize,
                options,
                logger: Logger(raw.log),
                raw,
            })?;
            let mut keep = Keep::default();
            Ok(Created {
                info: raw_info(&blueprint.info, &mut keep),
                positional: blueprint.positional.map(|promise| abi::Positional {
                    size: ffi::size::<abi::Positional>(),
                    flags: ffi::bits([
                        (promise.gravity, abi::POSITIONAL_GRAVITY),
                        (promise.misere, abi::POSITIONAL_MISERE),
                        (promise.exact, abi::POSITIONAL_EXACT),
                        (promise.wrap, abi::POSITIONAL_WRAP),
                        (blueprint.restrictions.caro, abi::POSITIONAL_CARO),
                        (blueprint.restrictions.renju, abi::POSITIONAL_RENJU),
                    ]),
                    length: promise.length as u32,
                }),
                estimate: abi::Estimate {
                    size: ffi::size::<abi::Estimate>(),
                    run: Some(context::estimate::<R>),
                },
                playouts: abi::Playouts {
                    size: ffi::size::<abi::Playouts>(),
                    run: Some(context::playouts::<R>),
                },
                variables: raw_variables::<R>(&blueprint.variables, &mut keep),
                why_not: abi::WhyNot {
                    size: ffi::size::<abi::WhyNot>(),
                    run: Some(context::why_not::<R>),
                },
                cell_notes: abi::CellNotes {
                    size: ffi::size::<abi::CellNotes>(),
                    run: Some(context::cell_notes::<R>),
                },
                lines: OnceLock::new(),
                symmetries: OnceLock::new(),
                blueprint,
                _keep: keep,
            })
        })
    })
}

unsafe extern "C" fn info<R>(game: *mut c_void) -> *const abi::Info {
    // SAFETY: see the module's note.
    unsafe { &raw const (*game.cast::<Created<R>>()).info }
}

unsafe extern "C" fn open<R>(game: *mut c_void, fault: *mut abi::Fault) -> *mut c_void {
    // SAFETY: see the module's note.
    into_handle(unsafe { guard(fault, || Opened::new(&(*game.cast::<Created<R>>()).blueprint)) })
}

unsafe extern "C" fn extension<R>(
    game: *mut c_void,
    name: *const c_char,
    fault: *mut abi::Fault,
) -> *const c_void {
    // SAFETY: see the module's note.
    let found = unsafe {
        guard(fault, || Ok((*game.cast::<Created<R>>()).extension(CStr::from_ptr(name))))
    };
    found.flatten().unwrap_or(std::ptr::null())
}

impl<R> Created<R> {
    fn extension(&self, name: &CStr) -> Option<*const c_void> {
        fn erase<T>(table: &T) -> *const c_void {
            std::ptr::from_ref(table).cast()
        }
        if name == abi::LINES {
            self.lines.get_or_init(|| self.find_lines()).as_ref().map(|(raw, _)| erase(raw))
        } else if name == abi::SYMMETRIES {
            self.symmetries
                .get_or_init(|| self.find_symmetries())
                .as_ref()
                .map(|(raw, _)| erase(raw))
        } else if name == abi::POSITIONAL {
            self.positional
                .as_ref()
                .filter(|_| self.blueprint.restrictions == Default::default())
                .map(erase)
        } else if name == abi::POSITIONAL_2 {
            self.positional.as_ref().map(erase)
        } else if name == abi::ESTIMATE {
            self.blueprint.estimates.then(|| erase(&self.estimate))
        } else if name == abi::VARIABLES {
            (self.variables.0.count > 0).then(|| erase(&self.variables.0))
        } else if name == abi::WHY_NOT {
            self.blueprint.reasons.then(|| erase(&self.why_not))
        } else if name == abi::CELL_NOTES {
            self.blueprint.cell_notes.then(|| erase(&self.cell_notes))
        } else {
            (name == abi::PLAYOUTS && self.blueprint.playouts).then(|| erase(&self.playouts))
        }
    }

    fn find_lines(&self) -> Option<(abi::Lines, Lines)> {
        let lines = self.blueprint.lines.as_ref()?()?;
        let raw = abi::Lines {
            size: ffi::size::<abi::Lines>(),
            count: lines.len() as u32,
            starts: lines.starts.as_ptr(),
            cells: lines.cells.as_ptr(),
        };
        Some((raw, lines))
    }

    fn find_symmetries(&self) -> Option<(abi::Symmetries, Vec<u32>)> {
        let maps = self.blueprint.symmetries.as_ref()?()?;
        // A map of the wrong length gets cells that the reader will refuse.
        let cells = 0..self.blueprint.info.shape.cells();
        let table: Vec<u32> = maps
            .iter()
            .flat_map(|map| cells.clone().map(|cell| index_to_raw(map.get(cell).copied())))
            .collect();
        Some((
            abi::Symmetries {
                size: ffi::size::<abi::Symmetries>(),
                count: maps.len() as u32,
                maps: table.as_ptr(),
            },
            table,
        ))
    }
}
