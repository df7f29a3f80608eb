//! The plugin's side of the boundary: safe traits turned into the C ABI.

mod context;
mod game;
mod move_sink;
mod panics;
mod strategy;

use std::any::Any;
use std::ffi::c_void;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

pub use game::Setup;
pub use move_sink::MoveSink;
pub use strategy::StrategySetup;

use crate::ffi::{self, Keep};
use crate::{Fault, Manifest, Options, Plugin, Result, Value, abi};

/// Exports the [`Plugin`] that a function returns as this library's entry.
///
/// A plugin that is also linked into a program needs a symbol of its own:
/// `export!(plugin as noughts_plugin_NAME)`.
#[macro_export]
macro_rules! export {
    ($plugin:ident) => {
        $crate::export!($plugin as noughts_plugin);
    };
    ($plugin:ident as $symbol:ident) => {
        #[doc(hidden)]
        #[unsafe(no_mangle)]
        pub extern "C" fn $symbol() -> *const $crate::abi::Plugin {
            static EXPORTED: $crate::Exported = $crate::Exported::EMPTY;
            EXPORTED.descriptor($plugin)
        }
    };
}

/// Where [`export!`] keeps its plugin for the life of the process.
#[doc(hidden)]
pub struct Exported(OnceLock<Plugin>);

impl Exported {
    #[expect(clippy::declare_interior_mutable_const, reason = "it only initialises statics")]
    pub const EMPTY: Self = Self(OnceLock::new());

    pub fn descriptor(&'static self, make: fn() -> Plugin) -> *const abi::Plugin {
        // A panic in `make` has no fault to go in, so that one is still printed.
        let begin = || {
            let plugin = make();
            panics::record_instead_of_printing();
            plugin
        };
        catch_unwind(AssertUnwindSafe(|| self.0.get_or_init(begin).descriptor()))
            .unwrap_or(std::ptr::null())
    }
}

/// What the descriptor's `data` points to.
struct Factory<F> {
    option_names: Vec<String>,
    create: F,
}

impl<F> Factory<F> {
    /// # Safety
    /// `values` points to `count` valid values.
    unsafe fn options(&self, values: *const abi::Value, count: u32) -> Options {
        // SAFETY: as the caller promises.
        let values = unsafe { ffi::read_sized_array(values, count) };
        self.option_names.iter().zip(values).fold(Options::default(), |options, (name, raw)| {
            // SAFETY: as the caller promises.
            match unsafe { Value::from_raw(&raw) } {
                Some(value) => options.with(name, value),
                None => options,
            }
        })
    }
}

enum Table {
    Rules(abi::Rules),
    Strategy(abi::Strategy),
}

/// Owns all that a descriptor made in Rust points to.
pub(crate) struct Backing {
    _keep: Keep,
    _options: Vec<abi::OptionSpec>,
    _table: Vec<Table>,
    _factory: std::sync::Arc<dyn Any + Send + Sync>,
}

fn assemble<F: Send + Sync + 'static>(manifest: Manifest, table: Table, create: F) -> Plugin {
    let mut keep = Keep::default();
    let options: Vec<_> = manifest
        .options
        .iter()
        .map(|option| abi::OptionSpec {
            size: ffi::size::<abi::OptionSpec>(),
            kind: option.kind.to_raw(),
            name: keep.text(&option.name),
            help: keep.text(&option.help),
            default_value: keep.values(option.default.as_ref().map(Some)),
            min: option.range.as_ref().map_or(0.0, |range| *range.start()),
            max: option.range.as_ref().map_or(0.0, |range| *range.end()),
        })
        .collect();
    let option_names = manifest.options.iter().map(|option| option.name.clone()).collect();
    let factory = std::sync::Arc::new(Factory { option_names, create });
    let table = vec![table];
    let descriptor = abi::Plugin {
        abi_version: abi::VERSION,
        size: ffi::size::<abi::Plugin>(),
        name: keep.text(&manifest.name),
        about: keep.text(&manifest.about),
        options: options.as_ptr(),
        option_count: options.len() as u32,
        rules: if let Table::Rules(rules) = &table[0] { rules } else { std::ptr::null() },
        strategy: if let Table::Strategy(strategy) = &table[0] {
            strategy
        } else {
            std::ptr::null()
        },
        data: std::sync::Arc::as_ptr(&factory).cast(),
    };
    let backing = Backing { _keep: keep, _options: options, _table: table, _factory: factory };
    // SAFETY: the descriptor is complete, and `backing` owns all that it points to.
    unsafe { Plugin::backed(descriptor, manifest, Some(backing)) }
}

/// Runs a plugin's code, so that neither an error nor a panic crosses the boundary.
///
/// # Safety
/// `fault` is valid for writes.
#[inline]
unsafe fn guard<T>(fault: *mut abi::Fault, call: impl FnOnce() -> Result<T>) -> Option<T> {
    let result = catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|payload| Err(panics::fault_of(&*payload)));
    // SAFETY: as the caller promises.
    result.map_err(|error| unsafe { (*fault).set(&error) }).ok()
}

fn into_handle<T>(object: Option<T>) -> *mut c_void {
    object.map_or(std::ptr::null_mut(), |object| Box::into_raw(Box::new(object)).cast())
}

unsafe extern "C" fn drop_handle<T>(handle: *mut c_void) {
    // SAFETY: the ABI hands back, once, a handle that `into_handle::<T>` made.
    let object = unsafe { Box::from_raw(handle.cast::<T>()) };
    if let Err(payload) = catch_unwind(AssertUnwindSafe(|| drop(object))) {
        // The call has no fault to fill in.
        let _ = writeln!(std::io::stderr(), "{}", panics::fault_of(&*payload));
    }
}

fn incomplete(what: &str) -> Fault {
    Fault::failed(format!("the host gave no {what}"))
}
