//! What each kind of starting point holds, and what to type next.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use noughts_sdk::source;

use super::NewFile;

/// The word in a template that stands for the new name.
const PLACEHOLDER: &str = "sample";

macro_rules! template {
    ($file:literal, $name:expr) => {
        include_str!(concat!("../../templates/", $file)).replace(PLACEHOLDER, $name)
    };
}

pub(super) struct Starter {
    pub(super) files: Vec<NewFile>,
    /// Commands, each with its purpose.
    pub(super) next: Vec<(String, &'static str)>,
}

impl Starter {
    pub(super) fn bot(name: &str) -> Self {
        let file = format!("{name}.lua");
        let next = vec![
            (format!("noughts play 3x3 -p human -p {file}"), "play it; saving the file reloads it"),
            (format!("noughts check {file}"), "look for mistakes"),
            (format!("noughts arena 3x3 {file} random"), "see how strong it is"),
        ];
        Self { files: vec![(file, template!("bot.lua", name))], next }
    }

    pub(super) fn learner(name: &str) -> Self {
        let file = format!("{name}.lua");
        let next = vec![
            (format!("noughts train 3x3 {file} --against random"), "watch it learn"),
            (format!("noughts play 3x3 -p human -p {file} --learn"), "teach it yourself"),
            (format!("noughts repl 3x3 --memory {file}"), "look into `game:memory()`"),
        ];
        Self { files: vec![(file, template!("learner.lua", name))], next }
    }

    pub(super) fn variant(name: &str) -> Self {
        let file = format!("{name}.toml");
        let next = vec![
            (format!("noughts play {file}"), "play it"),
            (format!("noughts show {file}"), "see its rules and options"),
            (format!("noughts solve {file}"), "ask who wins"),
        ];
        Self { files: vec![(file, template!("variant.toml", name))], next }
    }

    pub(super) fn rules(name: &str) -> Self {
        let (script, variant) = (format!("{name}.lua"), format!("{name}.toml"));
        let next = vec![
            (format!("noughts play {variant}"), "play it"),
            (format!("noughts check {script}"), "look for mistakes"),
        ];
        Self {
            files: vec![
                (script, template!("rules.lua", name)),
                (variant, template!("rules.toml", name)),
            ],
            next,
        }
    }

    pub(super) fn rust_plugin(name: &str, rules: bool) -> Self {
        let library = name.replace('-', "_").to_lowercase();
        let manifest = format!(
            include_str!("../../templates/plugin.cargo.toml"),
            name = name,
            library = library
        );
        let sdk_manifest = format!(
            include_str!("../../templates/sdk.cargo.toml"),
            version = env!("CARGO_PKG_VERSION"),
            rust_version = env!("CARGO_PKG_RUST_VERSION")
        );
        let code = if rules { template!("rules.rs", name) } else { template!("strategy.rs", name) };
        let own = [
            ("Cargo.toml", manifest),
            ("src/lib.rs", code),
            (".gitignore", "/target\n".to_owned()),
            ("noughts-sdk/Cargo.toml", sdk_manifest),
        ];
        let sdk = source::FILES
            .iter()
            .map(|(path, text)| (format!("noughts-sdk/{path}"), (*text).to_owned()));
        let files =
            own.into_iter().map(|(path, text)| (path.to_owned(), text)).chain(sdk).collect();
        let built = format!("target/release/{DLL_PREFIX}{library}{DLL_SUFFIX}");
        Self::plugin(name, rules, files, "cargo build --release", &built)
    }

    pub(super) fn c_plugin(name: &str, rules: bool) -> Self {
        let files = vec![
            (
                format!("{name}.c"),
                if rules { template!("rules.c", name) } else { template!("strategy.c", name) },
            ),
            ("noughts.h".to_owned(), source::HEADER.to_owned()),
        ];
        let built = format!("{DLL_PREFIX}{name}{DLL_SUFFIX}");
        Self::plugin(
            name,
            rules,
            files,
            &format!("cc -O2 -Wall -shared -fPIC -o {built} {name}.c"),
            &built,
        )
    }

    fn plugin(name: &str, rules: bool, mut files: Vec<NewFile>, build: &str, built: &str) -> Self {
        let play = if rules {
            files.push((format!("{name}.toml"), template!("plugin.toml", name)));
            (format!("noughts play {name}.toml --plugin {built}"), "play it")
        } else {
            (format!("noughts play 3x3 -p human -p {built}"), "play against it")
        };
        let next = vec![
            (format!("cd {name}"), "enter the project"),
            (build.to_owned(), "build it"),
            (format!("noughts check {built}"), "look for mistakes"),
            play,
        ];
        Self {
            files: files.into_iter().map(|(path, text)| (format!("{name}/{path}"), text)).collect(),
            next,
        }
    }

    /// The files and folders that it adds to the current folder.
    pub(super) fn entries(&self) -> Vec<&str> {
        let mut entries: Vec<_> =
            self.files.iter().filter_map(|(path, _)| path.split_inclusive('/').next()).collect();
        entries.dedup();
        entries
    }
}
