//! What looks wrong in a script that may well run: undeclared globals, and misspelt fields and methods.

use std::collections::{BTreeMap, BTreeSet};

use mlua::{Table, Value};
use noughts_core::text::{self, quoted};

use super::globals::{advice, misspelling_of, misspelt_assignments};
use super::names::{GlobalRead, Names};
use super::{Api, Sandbox, compile, why_refused};
use crate::board::{self, HasBoard};
use crate::vm::{Callback, names_in};

const LIBRARIES: [&str; 8] = ["coroutine", "debug", "io", "math", "os", "string", "table", "utf8"];
/// For each file.
const MAX_WARNINGS: usize = 20;

impl<H: HasBoard> Sandbox<H> {
    /// Runs the script's top level, because that may define globals in any way. `fields` are those
    /// that its table may have, if it may also have others.
    pub fn warnings(&self, api: &Api<H>, fields: &[&str]) -> Vec<String> {
        let sources = &self.vm.sources;
        let table = self.run_script("", |returned| crate::vm::Read::table(&returned, "", "")).ok();
        let files: BTreeMap<_, _> =
            sources.files().map(|(file, text)| (file, Names::of(text))).collect();
        let all = |names: fn(&Names) -> Vec<&String>| {
            files.values().flat_map(names).map(String::as_str).collect()
        };
        let checker = Checker {
            sandbox: self,
            globals: self.vm.lua.globals(),
            methods: api.methods.iter().chain(board::methods()).map(|method| method.0).collect(),
            read: all(|names| names.reads.iter().map(|read| &read.name).collect()),
            assigned: all(|names| names.writes.iter().map(|(name, _)| name).collect()),
            fields_set: all(|names| names.fields_set.iter().collect()),
            fields_read: all(|names| {
                names.fields_read.iter().chain(names.methods.iter().map(|(name, _)| name)).collect()
            }),
        };
        let script = &sources.script.name;
        let misspelt = table.iter().flat_map(|table| checker.misspelt_fields(table, fields));
        let mut warnings: Vec<_> = misspelt.map(|warning| format!("{script}: {warning}")).collect();

        // A library has many modules, of which a script uses few.
        let (mut used, mut done) = (vec![script.clone()], 0);
        while let Some(file) = used.get(done).cloned() {
            let names = &files[&file];
            for (module, _) in names.required.iter().filter_map(|name| sources.find_module(name)) {
                if !used.contains(&module) {
                    used.push(module);
                }
            }
            let found = checker.check_file(names, done == 0);
            warnings
                .extend(found.iter().map(|(line, warning)| format!("{file}:{line}: {warning}")));
            done += 1;
        }
        warnings.iter().map(|warning| text::printable(warning).into()).collect()
    }
}

struct Checker<'a, H: HasBoard> {
    sandbox: &'a Sandbox<H>,
    globals: Table,
    /// Those of `game` or `state`.
    methods: Vec<&'static str>,
    // The names in all the script's files.
    read: BTreeSet<&'a str>,
    assigned: BTreeSet<&'a str>,
    fields_set: BTreeSet<&'a str>,
    fields_read: BTreeSet<&'a str>,
}

impl<H: HasBoard> Checker<'_, H> {
    /// A field that the script reads is its own.
    fn misspelt_fields(&self, table: &Table, known: &[&str]) -> Vec<String> {
        let present = names_in(table);
        let absent = || known.iter().copied().filter(|name| !present.iter().any(|it| it == name));
        let is_unused = |name: &&String| {
            !known.contains(&name.as_str()) && !self.fields_read.contains(name.as_str())
        };
        let warn = |name: &String| {
            let near = *text::nearest(name, absent()).first()?;
            Some(format!("nothing uses the field {}; did you mean `{near}`?", quoted(name)))
        };
        present.iter().filter(is_unused).filter_map(warn).collect()
    }

    /// One warning for each name, at its first line.
    fn check_file(&self, names: &Names, is_main: bool) -> Vec<(usize, String)> {
        let mut seen = BTreeSet::new();
        let reads = names.reads.iter().filter(|read| seen.insert((read.path(), read.is_test)));
        let reads =
            reads.filter_map(|read| Some((read.line, self.check_read(read, names, is_main)?)));
        let methods =
            names.methods.iter().filter_map(|(name, line)| Some((*line, self.check_method(name)?)));
        let mut found: Vec<_> =
            reads.take(MAX_WARNINGS).chain(methods.take(MAX_WARNINGS)).collect();
        found.extend(misspelt_assignments(names, |name| {
            self.read.contains(name) || self.fields_read.contains(name)
        }));
        found.sort();
        let mut seen = BTreeSet::new();
        found.retain(|(_, warning)| seen.insert(warning.clone()));
        found.truncate(MAX_WARNINGS);
        found
    }

    fn check_read(&self, read: &GlobalRead, names: &Names, is_main: bool) -> Option<String> {
        let name = read.name.as_str();
        if self.assigned.contains(name) {
            return None;
        }
        let is_set_in_g = self.read.contains("_G") && self.fields_set.contains(name);
        if !is_set_in_g && !self.has_value(name) {
            let advice = advice(name, names, &self.globals);
            return Some(format!("the global {} is not defined{advice}", quoted(name)));
        }
        if read.is_test {
            return None;
        }
        // A library may have functions for files that the script never calls.
        if let Some(why) = why_refused(&read.path()) {
            return is_main.then_some(why);
        }
        let field = read.field.as_deref().filter(|field| !self.fields_set.contains(field))?;
        let known =
            self.names_in_library(name).filter(|known| !known.iter().any(|it| it == field))?;
        let near = misspelling_of(field, known.iter().map(String::as_str));
        let advice = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        Some(format!("`{name}` has no {} in Lua 5.4{advice}", quoted(field)))
    }

    fn check_method(&self, name: &str) -> Option<String> {
        let of_text =
            || self.names_in_library("string").is_some_and(|all| all.iter().any(|it| it == name));
        let of_files = ["close", "flush", "read", "seek", "setvbuf", "write"].contains(&name);
        if self.methods.contains(&name) || self.fields_set.contains(name) || of_files || of_text() {
            return None;
        }
        let near = misspelling_of(name, self.methods.iter().copied())?;
        Some(format!("nothing defines the method {}; did you mean `{near}`?", quoted(name)))
    }

    fn names_in_library(&self, name: &str) -> Option<Vec<String>> {
        let library = LIBRARIES.contains(&name).then(|| self.globals.raw_get(name).ok())??;
        Some(names_in(&library))
    }

    /// The globals may have an `__index`, which is the script's code and must run within the limits.
    fn has_value(&self, name: &str) -> bool {
        let vm = &self.sandbox.vm;
        let read = compile(&vm.lua, "=check", "return _ENV[...]")
            .and_then(|read| Callback::new(&vm.lua, "", Value::Function(read)));
        read.is_ok_and(|read| {
            let found = vm.try_call(&read, |call| call.give(name), |it| Ok(!it.arg(1).is_nil()));
            found.unwrap_or(false)
        })
    }
}
