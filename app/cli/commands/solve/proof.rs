//! The file of `--proof`.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use noughts_core::{Error, Notation, OptionValue, Result, RulesSource, Style, Variant, json};
use noughts_host::{check_output, has_extension, unwritable};
use noughts_sdk::{Position, Proof, Search};
use noughts_solver::Solver;
use serde_json::{Map, Value, json};

const FLAGS: [&str; 7] =
    ["gravity", "wrap", "exact", "misere", "caro", "maker_breaker", "count_lines"];

pub struct ProofFile {
    pub path: PathBuf,
    /// The same with links followed, so that one is written through.
    real_path: PathBuf,
    claim: Value,
    /// It has no name, so nothing is left if the program is ended.
    draft: File,
}

impl ProofFile {
    /// Refuses whatever would fail after the search.
    pub fn new(path: &Path, variant: &Variant, position: &Position) -> Result<Self> {
        let claim = claim(variant, position).map_err(|error| error.at("--proof"))?;
        check_output(path, &[])?;
        let is_no_name = path == Path::new("-") || path.to_string_lossy().ends_with('/');
        if path.exists() && !path.is_file() || is_no_name {
            return Err(
                Error::bad_input("a proof needs an ordinary file; name one").at(path.display())
            );
        }
        let real_path = path.canonicalize().unwrap_or_else(|_| path.into());
        let draft =
            tempfile::tempfile_in(folder(&real_path)).map_err(|error| failure(path, &error))?;
        Ok(Self { path: path.into(), real_path, claim, draft })
    }

    /// The bytes so far.
    pub fn size(&self) -> u64 {
        self.draft.metadata().map_or(0, |file| file.len())
    }

    /// Returns false, and leaves the path as it was, if the budget runs out.
    pub fn write(
        &self,
        solver: &mut Solver,
        position: &Position,
        value: Proof,
        search: &Search,
    ) -> Result<bool> {
        let (mut claim, failure) = (self.claim.clone(), |error| failure(&self.path, &error));
        claim["value"] = json::value(Some(value)).into();
        let mut write = |output: &mut dyn Write| {
            let mut output = BufWriter::with_capacity(1 << 16, output);
            writeln!(output, "{claim}").map_err(failure)?;
            let is_whole = solver.write_proof(position, value, search, &mut output);
            // If the disk is full, this fails too, with the better message.
            output.flush().map_err(failure)?;
            Ok::<_, Error>(is_whole?)
        };
        let is_whole = if has_extension(&self.path, "gz") {
            let mut output = GzEncoder::new(&self.draft, Compression::default());
            write(&mut output)? && output.finish().map_err(failure).map(|_| true)?
        } else {
            write(&mut &self.draft)?
        };
        if is_whole {
            self.publish().map_err(failure)?;
        }
        Ok(is_whole)
    }

    fn publish(&self) -> io::Result<()> {
        let (path, mut draft) = (&self.real_path, &self.draft);
        let mut copy = tempfile::Builder::new().make_in(folder(path), |it| File::create_new(it))?;
        draft.rewind()?;
        io::copy(&mut draft, copy.as_file_mut())?;
        copy.as_file().sync_all()?;
        Ok(copy.persist(path).map(drop)?)
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."))
}

fn failure(path: &Path, error: &io::Error) -> Error {
    unwritable(path, "the proof", error)
}

/// The first line, with any value.
fn claim(variant: &Variant, position: &Position) -> Result<Value> {
    let Variant { recipe, game, .. } = variant;
    let refuse = |why: String| Err(Error::bad_input(format!("{why}; solve it without --proof")));
    if recipe.rules != RulesSource::Plugin("grid".into()) {
        return refuse("only a game with `rules = \"grid\"` can be proved".into());
    }
    let (numbers, sizes) = (Notation::new(Style::Numbers, game), game.shape().sizes());
    let (mut line, mut options) = (json!(sizes.iter().min()), Map::new());
    for (name, value) in &recipe.options {
        match (name.as_str(), value) {
            ("size" | "blocked", _) | (_, OptionValue::Bool(false)) => {}
            ("per_turn", OptionValue::List(list))
                if list.iter().all(|it| *it == OptionValue::Integer(1)) => {}
            ("line", _) => line = json!(value),
            _ if name == "per_turn" || FLAGS.contains(&name.as_str()) => {
                drop(options.insert(name.clone(), json!(value)))
            }
            _ => return refuse(format!("a game with `{name}` cannot be proved")),
        }
    }
    let cells = position.view()?.cells;
    let blocked = cells.iter().enumerate().filter(|(_, it)| it.blocked);
    let blocked: Vec<_> = blocked.map(|(cell, _)| numbers.cell_name(cell)).collect();
    let open = cells.len() - blocked.len();
    if game.move_limit() < open {
        return Err(Error::bad_input(format!(
            "`max_moves` could cut a game short, and a proof has no such limit; make it {open} or more"
        )));
    }
    options.extend((!blocked.is_empty()).then(|| ("blocked".into(), blocked.into())));
    let moves: Vec<_> =
        position.history().iter().map(|&mv| numbers.cell_name(mv as usize)).collect();
    let claim = json!({
        "noughts": "proof",
        "version": 1,
        "size": sizes,
        "line": line,
        "options": options,
        "moves": moves,
        "value": "draw",
    });
    noughts_checker::check_claim(&claim.to_string()).map_or_else(refuse, |()| Ok(claim))
}
