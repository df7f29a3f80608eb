use std::process::ExitCode;

use noughts::Engine;
use noughts_core::{Error, Result};
use noughts_host::{Catalogue, Settings};
use noughts_profiles::{Ladder, Profile, Standing, Store, Tally};
use serde_json::{Value, json};

use crate::output;
use crate::reproduce::command_line;

/// Players' profiles, with their levels and records
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts profiles add Ada --symbol O\n  noughts play -p @Ada\n  noughts profiles"
)]
pub struct Args {
    #[command(subcommand)]
    change: Option<Change>,

    /// Print every profile as JSON, after any change
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Make a profile
    Add {
        nickname: String,

        /// X, O or any one character
        #[arg(long, default_value = "X")]
        symbol: String,
    },
    /// Give a profile another nickname
    Rename { nickname: String, new_nickname: String },
    /// Remove a profile; its games stay in its opponents' records
    Remove { nickname: String },
}

pub fn open_store(catalogue: &Catalogue) -> Result<Store> {
    let homeless = || {
        Error::bad_input(
            "there is no home folder to keep profiles and games in; name one in NOUGHTS_HOME",
        )
    };
    Store::open(&catalogue.home().ok_or_else(homeless)?.data)
}

pub fn label(profile: &Profile) -> String {
    let Profile { nickname, symbol, standing, .. } = profile;
    format!(
        "Nick name: {nickname}, experience level: {}, symbol: {symbol}, wins: {}",
        standing.level, standing.points
    )
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let mut store = open_store(catalogue)?;
    let done = args.change.map(|change| apply(change, &mut store)).transpose()?;
    let with_record = |profile: Profile| Ok((store.record(profile.id)?, profile));
    let profiles = store.profiles()?.into_iter().map(with_record).collect::<Result<Vec<_>>>()?;
    match done {
        _ if args.json => output::print_json(
            &profiles.iter().map(|(record, profile)| to_json(profile, record)).collect(),
        )?,
        Some(message) => output::print(&message)?,
        None if profiles.is_empty() => {
            output::print("There are no profiles yet. `noughts profiles add NICKNAME` makes one.")?
        }
        None => {
            let ladder = Settings::load(catalogue)?.section("levels")?;
            let blocks: Vec<_> = profiles
                .iter()
                .zip(1..)
                .map(|((record, profile), number)| {
                    format!("{number}- {}", to_text(profile, record, ladder))
                })
                .collect();
            output::print(&blocks.join("\n\n"))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn apply(change: Change, store: &mut Store) -> Result<String> {
    Ok(match change {
        Change::Add { nickname, symbol } => {
            let Profile { nickname, symbol, .. } = store.add_profile(&nickname, &symbol)?;
            format!(
                "Added {nickname}, who plays {symbol}. Next: noughts play -p {}",
                command_line(&[format!("@{nickname}")])
            )
        }
        Change::Rename { nickname, new_nickname } => format!(
            "{nickname} is now {}.",
            store.rename_profile(&nickname, &new_nickname)?.nickname
        ),
        Change::Remove { nickname } => {
            format!("Removed {}.", store.remove_profile(&nickname)?.nickname)
        }
    })
}

fn to_json(profile: &Profile, record: &[Tally]) -> Value {
    let Standing { level, games, points, streak } = profile.standing;
    let tally = |Tally { variant, opponent, wins, draws, losses }: &Tally| json!({"variant": variant, "opponent": opponent, "wins": wins, "draws": draws, "losses": losses});
    let record: Value = record.iter().map(tally).collect();
    json!({"nickname": profile.nickname, "symbol": profile.symbol, "level": level, "games": games, "points": points, "streak": streak, "record": record})
}

fn to_text(profile: &Profile, record: &[Tally], ladder: Ladder) -> String {
    let head = format!(
        "{}\n  Games: {}. At {}",
        label(profile),
        profile.standing.games,
        profile.standing.describe(ladder)
    );
    if record.is_empty() {
        return head;
    }
    let row = |tally: &Tally| {
        [&tally.variant as &dyn ToString, &tally.opponent, &tally.wins, &tally.draws, &tally.losses]
            .map(ToString::to_string)
            .to_vec()
    };
    let titles = ["variant", "opponent", "won", "drawn", "lost"].map(String::from).to_vec();
    format!(
        "{head}\n{}",
        output::columns(&std::iter::once(titles).chain(record.iter().map(row)).collect::<Vec<_>>())
    )
}
