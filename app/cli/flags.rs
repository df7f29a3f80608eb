//! Flags that mean the same in every command that takes them.

use std::net::SocketAddr;
use std::sync::Arc;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use itertools::Itertools;
use noughts_core::{Error, Played, Result, TimeControl, Variant};
use noughts_formats::{move_list, picture};
use noughts_host::{Catalogue, Conditions, Limits};
use noughts_sdk::Position;
use serde::{Deserialize, Serialize};

use crate::output;

#[derive(Args, Clone, Default, Serialize, Deserialize)]
pub struct GameFlags {
    /// Override an option of the variant, as in `--set size=5x5 --set line=4`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,

    /// The number of players [default: the fewest that the variant allows]
    #[arg(long, value_name = "N")]
    pub seats: Option<usize>,
}

impl GameFlags {
    pub fn variant(&self, catalogue: &Catalogue, name: &str) -> Result<Arc<Variant>> {
        Ok(Arc::new(catalogue.variant(name, &self.set)?.build(self.seats)?))
    }
}

#[derive(Args, Clone, Default)]
pub struct MovesFlag {
    /// Start from the position after these moves, such as "h8 i9" or h8i9
    #[arg(long, value_name = "\"M1 M2 ...\"")]
    moves: Option<String>,

    /// Start from this picture of the board, such as xo./x.o/... Any --moves come after it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    board: Option<String>,
}

impl MovesFlag {
    pub fn play(&self, variant: &Variant) -> Result<(Position, Vec<Played>)> {
        let (mut position, mut played) = (Position::start(&variant.game)?, Vec::new());
        if let Some(text) = &self.board {
            let pictured = picture::read(variant, text).map_err(|error| error.at("--board"))?;
            (position, played) =
                (variant.committed(&pictured.moves)?, variant.played(&pictured.moves)?);
            if pictured.is_ambiguous {
                let moves = played.iter().map(|played| &played.name).join(" ");
                output::warn(format_args!(
                    "--board: the order of the marks matters here, and is taken to be \"{moves}\"; for another, give --moves"
                ));
            }
        }
        let text = self.moves.as_deref().unwrap_or_default();
        let explain = |error: Error| {
            move_list::advice(variant, text).into_iter().fold(error.at("--moves"), Error::and)
        };
        played.extend(
            variant.play_on(&mut position, move_list::split(variant, text)).map_err(explain)?,
        );
        Ok((position, played))
    }
}

#[derive(Args)]
pub struct PositionArgs {
    /// A name from `noughts list`, or a TOML file
    pub variant: String,

    #[command(flatten)]
    pub game: GameFlags,

    #[command(flatten)]
    pub moves: MovesFlag,
}

impl PositionArgs {
    pub fn load(&self, catalogue: &Catalogue) -> Result<(Arc<Variant>, Position, Vec<Played>)> {
        let variant = self.game.variant(catalogue, &self.variant)?;
        self.moves.play(&variant).map(|(position, played)| (variant, position, played))
    }
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
pub struct BotFlags {
    /// A bot's time for one move [default: 1, or 10 with --nodes alone]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub time: Option<f64>,

    /// A bot's nodes for one move
    #[arg(long, value_name = "N", value_parser = count)]
    pub nodes: Option<u64>,

    /// Threads for one search
    #[arg(long, value_name = "N", value_parser = threads())]
    pub threads: Option<usize>,

    /// The seed for all random choices, so that a run can be repeated
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Scripts may not ask other bots, use native playouts or require the stock library
    #[arg(long)]
    pub no_helpers: bool,
}

impl BotFlags {
    pub fn conditions(&self) -> Conditions {
        let flags = Limits { seconds: self.time, nodes: self.nodes, threads: self.threads };
        Conditions { flags, no_helpers: self.no_helpers, ..Conditions::default() }
    }

    /// A random seed is short, because people may have to type it.
    pub fn seed_or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| rand::random::<u32>().into())
    }
}

#[derive(Args, Clone, Copy, Default)]
pub struct ClockFlag {
    /// Each seat's minutes for a game, and the seconds that each move adds, as in 3+2
    #[arg(long, value_name = "MINUTES+SECONDS", allow_hyphen_values = true)]
    pub clock: Option<TimeControl>,
}

pub fn threads() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=Limits::MAX_THREADS as u64)
}

pub fn seconds(text: &str) -> std::result::Result<f64, String> {
    let most = Limits::MAX_SECONDS;
    let seconds = text.trim().parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= most);
    seconds.ok_or_else(|| format!("give a number of seconds above 0 and up to {most}, such as 0.5"))
}

pub fn address(text: &str) -> Result<SocketAddr> {
    let address = text.trim().replacen("localhost:", "127.0.0.1:", 1).parse();
    address.map_err(|_| {
        Error::bad_input("give an address and a port, such as 0.0.0.0:4380 or 127.0.0.1:0")
    })
}

pub fn count(text: &str) -> Result<u64> {
    let count = text.trim().parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| Error::bad_input("give a whole number, 1 or more"))
}

pub fn bytes(text: &str) -> Result<usize> {
    const MIN_MEMORY: u64 = 1 << 20;
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit {
        "" | "m" | "mb" | "mib" => Some(f64::from(1 << 20)),
        "g" | "gb" | "gib" => Some(f64::from(1 << 30)),
        _ => None,
    };
    let bytes = number.trim().parse::<f64>().ok().zip(unit).map(|(number, unit)| number * unit);
    let bytes = bytes.filter(|&bytes| bytes >= MIN_MEMORY as f64).map(|bytes| bytes as usize);
    bytes.ok_or_else(|| Error::bad_input("give a size of at least 1M, such as 256M or 4G"))
}
