use std::collections::HashSet;
use std::sync::Arc;

use noughts::Engine;
use noughts_core::record::Heading;
use noughts_core::{Frame, Recipe, Result, Table, Variant};
use noughts_formats::games::Format;
use noughts_host::Catalogue;
use noughts_host::record::fingerprint;

use crate::games::{Found, GameArgs};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  noughts export --to svg > last.svg            a picture of your last game
  noughts export games.jsonl --to sgf > games.sgf
  noughts export gomocup/ --to jsonl > games.jsonl
  noughts export games.sgf --game 3 --to psq > third.psq";

/// Write games in another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("game", |game| {
    game.help("Only this one of the file's games, or of `noughts games` [default: all, or the last for psq and svg]")
}))]
pub struct Args {
    #[command(flatten)]
    games: GameArgs,

    /// The format
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Target,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// Our own record file
    Jsonl,
    /// For five in a row
    Sgf,
    /// Piskvork's, for one game of five in a row
    Psq,
    /// A picture of one game's last position, with its moves numbered
    Svg,
}

pub fn run(Args { games, to }: Args, engine: &Engine) -> Result<()> {
    let catalogue = engine.catalogue();
    let mut exporter = Exporter { catalogue, to, current: None, written_ids: HashSet::new() };
    if games.game.is_none() && matches!(to, Target::Jsonl | Target::Sgf) {
        return games.each(catalogue, &mut |found| exporter.write(found).map(|()| true));
    }
    let (found, number) = games.one(catalogue)?;
    exporter.write(found)?;
    if games.game.is_none() && number > 1 {
        output::note(&format!("This is the last of {number} games; `--game N` chooses another."));
    }
    Ok(())
}

/// A game's line, after its variant's unless that is among those written.
pub fn record_lines(mut found: Found, written_ids: &mut HashSet<String>) -> String {
    let id = found.record.variant.insert(fingerprint(&found.recipe)).clone();
    let heading = written_ids
        .insert(id.clone())
        .then(|| Heading::Variant { id, recipe: (*found.recipe).clone() });
    heading.map(|it| it.to_line() + "\n").unwrap_or_default() + &found.record.to_line()
}

struct Exporter<'a> {
    catalogue: &'a Catalogue,
    to: Target,
    /// The variant of the last game.
    current: Option<(Arc<Recipe>, Variant)>,
    written_ids: HashSet<String>,
}

impl Exporter<'_> {
    fn write(&mut self, found: Found) -> Result<()> {
        let format = match self.to {
            Target::Jsonl => {
                return output::print_data(&record_lines(found, &mut self.written_ids));
            }
            Target::Sgf => Some(Format::Sgf),
            Target::Psq => Some(Format::Psq),
            Target::Svg => None,
        };
        let known = self.current.take().filter(|(recipe, _)| Arc::ptr_eq(recipe, &found.recipe));
        let variant =
            known.map_or_else(|| found.variant(self.catalogue), |(_, variant)| Ok(variant))?;
        let (position, played) = found.play(&variant)?;
        let text = match format {
            Some(format) => format
                .write(&variant, &found.record, &played)
                .map_err(|error| error.at(&found.place))?,
            None => {
                let table = Table::anonymous(&variant, played).named(&found.record.players);
                super::show::svg(&table, &Frame::concluded(&position, found.record.conclusion())?)
            }
        };
        self.current = Some((found.recipe, variant));
        output::print_data(&text)
    }
}
