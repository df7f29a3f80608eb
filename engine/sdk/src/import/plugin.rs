//! A plugin's descriptor, read and checked.

use std::ffi::{CStr, CString, c_void};
use std::sync::{Arc, OnceLock};

use super::context::Calls;
use super::required;
use crate::export::Backing;
use crate::ffi::{self, Keep};
use crate::{Fault, Kind, MAX_SEATS, Manifest, OptionSpec, Options, Result, Value, abi};

const MAX_OPTIONS: u32 = 256;

/// Rules or a strategy, made in this program or loaded from a library. Either way it is called
/// through the C ABI.
#[derive(Clone)]
pub struct Plugin(Arc<Inner>);

struct Inner {
    descriptor: abi::Plugin,
    manifest: Manifest,
    rules: Option<abi::Rules>,
    strategy: Option<abi::Strategy>,
    file: OnceLock<CString>,
    _backing: Option<Backing>,
}

// SAFETY: a descriptor is immutable, and the ABI lets any thread call `create`.
unsafe impl Send for Inner {}
// SAFETY: as for `Send`.
unsafe impl Sync for Inner {}

impl Plugin {
    /// Takes what a library's entry returned.
    ///
    /// # Safety
    /// `descriptor` is null, or begins with an ABI version. If that is ours, the plugin keeps the
    /// ABI's promises and stays loaded for the life of the process.
    pub unsafe fn from_raw(descriptor: *const abi::Plugin) -> Result<Self> {
        if descriptor.is_null() {
            return Err(Fault::failed("its entry returned no plugin"));
        }
        // SAFETY: nothing but the version is read until that is known to be ours.
        let plugin = unsafe {
            let version = descriptor.cast::<u32>().read();
            if version != abi::VERSION {
                return Err(Fault::failed(format!(
                    "it was built for plugin interface version {version}, and this program has version {}; rebuild it",
                    abi::VERSION
                )));
            }
            let descriptor = ffi::read_prefix(descriptor, descriptor.cast::<u32>().add(1).read());
            Self::backed(descriptor, read_manifest(&descriptor)?, None)
        };
        plugin.check_complete()?;
        Ok(plugin)
    }

    /// # Safety
    /// What `descriptor` points to lives as long as `backing` or, with none, as the process.
    pub(crate) unsafe fn backed(
        descriptor: abi::Plugin,
        manifest: Manifest,
        backing: Option<Backing>,
    ) -> Self {
        // SAFETY: as the caller promises.
        let (rules, strategy) =
            unsafe { (ffi::read_sized(descriptor.rules), ffi::read_sized(descriptor.strategy)) };
        Self(Arc::new(Inner {
            descriptor,
            manifest,
            rules,
            strategy,
            file: OnceLock::new(),
            _backing: backing,
        }))
    }

    /// Records the library that it came from, so that the faults of its rules name that file.
    #[must_use]
    pub fn loaded_from(self, file: &str) -> Self {
        self.0.file.get_or_init(|| ffi::c_string(file));
        self
    }

    pub(super) fn file(&self) -> Option<&CStr> {
        self.0.file.get().map(CString::as_c_str)
    }

    /// Its name and its options.
    pub fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    /// Whether it is a set of rules. Otherwise it is a strategy.
    pub fn is_rules(&self) -> bool {
        self.0.rules.is_some()
    }

    pub(crate) fn descriptor(&self) -> *const abi::Plugin {
        &self.0.descriptor
    }

    pub(super) fn data(&self) -> *const c_void {
        self.0.descriptor.data
    }

    pub(super) fn rules_table(&self) -> Result<abi::Rules> {
        self.0.rules.ok_or_else(|| {
            Fault::refused(format!("`{}` is a strategy, not a set of rules", self.manifest().name))
        })
    }

    pub(super) fn strategy_table(&self) -> Result<abi::Strategy> {
        self.0.strategy.ok_or_else(|| {
            Fault::refused(format!("`{}` is a set of rules, not a strategy", self.manifest().name))
        })
    }

    /// One value for each declared option: the one given, or else its default.
    pub(super) fn raw_options(
        &self,
        options: &Options,
        keep: &mut Keep,
    ) -> (*const abi::Value, u32) {
        let declared = &self.manifest().options;
        let values = declared.iter().map(|spec| {
            options
                .get(&spec.name)
                .filter(|value| value.kind() == spec.kind)
                .or(spec.default.as_ref())
        });
        (keep.values(values), declared.len() as u32)
    }

    fn check_complete(&self) -> Result<()> {
        let sizes =
            [self.0.rules.map(|rules| rules.size), self.0.strategy.map(|strategy| strategy.size)];
        sizes
            .into_iter()
            .flatten()
            .try_for_each(|size| check_size(size, "its table of functions"))?;
        match (&self.0.rules, &self.0.strategy) {
            (Some(rules), None) => {
                let seats = &self.manifest().seats;
                if seats.is_empty() || *seats.start() < 2 || *seats.end() > MAX_SEATS {
                    let (min, max) = (seats.start(), seats.end());
                    return Err(Fault::failed(format!(
                        "it offers {min} to {max} seats; a game has 2 to {MAX_SEATS}"
                    )));
                }
                required(rules.create, "create")?;
                required(rules.info, "info")?;
                Calls::of(rules).map(drop)
            }
            (None, Some(strategy)) => required(strategy.create, "create")
                .and(required(strategy.choose, "choose"))
                .map(drop),
            _ => Err(Fault::failed("a plugin must have either rules or a strategy")),
        }
    }
}

/// # Safety
/// The descriptor's pointers are null or valid.
unsafe fn read_manifest(descriptor: &abi::Plugin) -> Result<Manifest> {
    check_size(descriptor.size, "its descriptor")?;
    if descriptor.option_count > MAX_OPTIONS {
        return Err(Fault::failed(format!(
            "it declares {} options; the limit is {MAX_OPTIONS}",
            descriptor.option_count
        )));
    }
    // SAFETY: as the caller promises.
    unsafe {
        let mut manifest = Manifest::new(&ffi::text(descriptor.name), &ffi::text(descriptor.about));
        check_name(&manifest.name, "the plugin")?;
        if let Some(rules) = ffi::read_sized(descriptor.rules) {
            manifest.seats = rules.min_seats as usize..=rules.max_seats as usize;
        }
        for raw in ffi::read_sized_array(descriptor.options, descriptor.option_count) {
            check_size(raw.size, "its first option")?;
            let name = ffi::text(raw.name);
            check_name(&name, "an option")?;
            if manifest.options.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&name)) {
                return Err(Fault::failed(format!("it declares the option `{name}` twice")));
            }
            ffi::read_sized(raw.default_value).map_or(Ok(()), |value| {
                check_size(value.size, &format!("the default of `{name}`"))
            })?;
            let kind = Kind::from_raw(raw.kind).ok_or_else(|| {
                Fault::failed(format!("its option `{name}` is of an unknown kind"))
            })?;
            let default =
                ffi::read_sized(raw.default_value).and_then(|value| Value::from_raw(&value));
            if default.as_ref().is_some_and(|default| default.kind() != kind) {
                return Err(Fault::failed(format!(
                    "the default of its option `{name}` is of another kind than the option"
                )));
            }
            let range = (raw.min < raw.max).then_some(raw.min..=raw.max);
            manifest.options.push(OptionSpec {
                default,
                range,
                ..OptionSpec::new(&name, kind, &ffi::text(raw.help))
            });
        }
        if manifest.options.len() != descriptor.option_count as usize {
            return Err(Fault::failed("it has an `option_count`, but no `options`"));
        }
        Ok(manifest)
    }
}

fn check_size(size: u32, what: &str) -> Result<()> {
    match size {
        0 => {
            Err(Fault::failed(format!("{what} has a `size` of 0; set it to the struct's `sizeof`")))
        }
        _ => Ok(()),
    }
}

/// People type these names, in PLAYER text and in TOML.
fn check_name(name: &str, what: &str) -> Result<()> {
    if name.is_empty() {
        return Err(Fault::failed(format!("{what} has no name")));
    }
    match name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        true => Ok(()),
        false => Err(Fault::failed(format!(
            "{what} has the name {name:?}; use letters, digits, `_` and `-`"
        ))),
    }
}
