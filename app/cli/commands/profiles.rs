use itertools::Itertools;
use noughts::{Engine, Error, Result};
use noughts_host::{Catalogue, Settings};
use noughts_profiles::{Ladder, Profile, Puzzles, Rating, Standing, Store, Tally};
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
    let missing = "there is no home folder to keep profiles and games in; name one in NOUGHTS_HOME";
    Store::open(&catalogue.home().ok_or_else(|| Error::bad_input(missing))?.data)
}

pub fn label(profile: &Profile) -> String {
    let Profile { nickname, symbol, standing: Standing { level, points, .. }, .. } = profile;
    format!("Nick name: {nickname}, experience level: {level}, symbol: {symbol}, wins: {points}")
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let mut store = open_store(engine.catalogue())?;
    let done = args.change.map(|change| apply(change, &mut store)).transpose()?;
    let profiles = store.profiles()?;
    match done {
        _ if args.json => output::print_json(
            &profiles.iter().map(|profile| to_json(profile, &store)).try_collect()?,
        ),
        Some(message) => output::print(&message),
        None if profiles.is_empty() => {
            output::print("There are no profiles yet. `noughts profiles add NICKNAME` makes one.")
        }
        None => {
            let ladder = Settings::load(engine.catalogue())?.section("levels")?;
            let text = |(number, profile)| to_text(number, profile, &store, ladder);
            output::print(&(1..).zip(&profiles).map(text).collect::<Result<Vec<_>>>()?.join("\n\n"))
        }
    }
}

fn apply(change: Change, store: &mut Store) -> Result<String> {
    Ok(match change {
        Change::Add { nickname, symbol } => {
            let Profile { nickname, symbol, .. } = store.add_profile(&nickname, &symbol)?;
            let player = command_line(&[format!("@{nickname}")]);
            format!("Added {nickname}, who plays {symbol}. Next: noughts play -p {player}")
        }
        Change::Rename { nickname, new_nickname: new } => {
            format!("{nickname} is now {}.", store.rename_profile(&nickname, &new)?.nickname)
        }
        Change::Remove { nickname } => {
            format!("Removed {}.", store.remove_profile(&nickname)?.nickname)
        }
    })
}

fn to_json(profile: &Profile, store: &Store) -> Result<Value> {
    let Standing { level, games, points, streak } = profile.standing;
    let record = store.record(profile.id)?;
    let rounded = |(variant, it): (String, Rating)| {
        (
            variant,
            json!({"rating": it.rating.round() as i64, "deviation": it.deviation.round() as i64}),
        )
    };
    let ratings = Value::Object(store.ratings(profile.id)?.into_iter().map(rounded).collect());
    Ok(
        json!({"nickname": profile.nickname, "symbol": profile.symbol, "level": level, "games": games, "points": points, "streak": streak, "record": record, "ratings": ratings, "puzzles": store.puzzles(profile.id)?}),
    )
}

fn to_text(number: usize, profile: &Profile, store: &Store, ladder: Ladder) -> Result<String> {
    let (games, level) = (profile.standing.games, profile.standing.describe(ladder));
    let mut head = format!("{number}- {}\n  Games: {games}. At {level}", label(profile));
    for (variant, Rating { rating, deviation, .. }) in store.ratings(profile.id)? {
        head +=
            &format!("\n  Rating at {variant}: {rating:.0}, with a deviation of {deviation:.0}.");
    }
    for (variant, Puzzles { solved, tried }) in store.puzzles(profile.id)? {
        head += &format!("\n  Puzzles at {variant}: {solved} solved of {tried}.");
    }
    let mut rows = vec![["variant", "opponent", "won", "drawn", "lost"].map(String::from)];
    for Tally { variant, opponent, wins, draws, losses } in store.record(profile.id)? {
        rows.push([variant, opponent, wins.to_string(), draws.to_string(), losses.to_string()]);
    }
    Ok(if rows.len() == 1 { head } else { format!("{head}\n{}", output::columns(rows)) })
}
