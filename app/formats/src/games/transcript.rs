//! A game as other programs' files have it, before any rules have checked it.

use noughts_core::record::GameRecord;
use noughts_core::text::quoted;
use noughts_core::{Conclusion, Error, Played, Reason, Variant};
use noughts_sdk::{Seat, Seats};

use crate::rule::Rule;

/// By seat, for files with no names.
const UNNAMED: [&str; 2] = ["Black", "White"];

/// Why a game cannot be read, and the line of its file that shows it.
pub(super) struct Damage {
    pub(super) line: u64,
    pub(super) error: Error,
}

pub(super) type Read<T> = Result<T, Damage>;
/// A line of a file, with its number.
pub(super) type Numbered = Read<(u64, String)>;

pub(super) fn damage<T>(line: u64, why: impl Into<String>) -> Read<T> {
    Err(Damage { line, error: Error::bad_input(why) })
}

pub(super) struct Transcript {
    /// Where it begins.
    pub(super) line: u64,
    pub(super) size: [usize; 2],
    pub(super) rule: Rule,
    /// The file states the rule, so it is no guess.
    pub(super) is_rule_stated: bool,
    /// By seat.
    pub(super) players: [String; 2],
    /// On the board before the first move, in no order.
    pub(super) set_up: Vec<Stone>,
    pub(super) moves: Vec<Stone>,
    /// With its line.
    pub(super) result: Option<(u64, Conclusion)>,
    /// Each with its line.
    pub(super) warnings: Vec<(u64, String)>,
}

#[derive(Clone, Copy)]
pub(super) struct Stone {
    pub(super) line: u64,
    /// The column and the row, from 0 at the top left.
    pub(super) at: [usize; 2],
    /// Where the file says whose it is.
    pub(super) seat: Option<Seat>,
}

/// A result that the moves need not show.
pub(super) fn recorded(winner: Option<Seat>) -> Conclusion {
    Conclusion::new(winner.map_or(Seats::NOBODY, Seats::only), Reason::Recorded)
}

impl Transcript {
    pub(super) fn new(line: u64, size: [usize; 2]) -> Self {
        let (rule, players) = (Rule::FIVE_OR_MORE, UNNAMED.map(String::from));
        let (is_rule_stated, set_up, moves, result, warnings) = Default::default();
        Self { line, size, rule, is_rule_stated, players, set_up, moves, result, warnings }
    }

    /// An empty name changes nothing.
    pub(super) fn name(&mut self, seat: Seat, name: &str, line: u64) {
        if name.contains(char::REPLACEMENT_CHARACTER) {
            let why = "a name is not UTF-8 text, so it may be wrong; save the file as UTF-8";
            self.warnings.push((line, why.to_owned()));
        }
        if !name.trim().is_empty() {
            name.trim().clone_into(&mut self.players[seat]);
        }
    }

    /// For writing.
    pub(super) fn of(
        variant: &Variant,
        record: &GameRecord,
        played: &[Played],
    ) -> noughts_core::Result<Self> {
        let (Some(rule), [first, second]) = (Rule::of(variant)?, &record.players[..]) else {
            return Err(Error::bad_input(format!(
                "SGF and psq are for five in a row, as in {}, and {} is not that; use `--to jsonl` or `--to svg`",
                Rule::VARIANTS,
                quoted(&variant.recipe.name)
            )));
        };
        let (columns, rows) = variant.game.shape().board();
        let stone = |played: &Played| {
            let cell = played.parts.to?;
            Some(Stone { line: 0, at: [cell % columns, cell / columns], seat: Some(played.seat) })
        };
        Ok(Self {
            rule,
            players: [first.clone(), second.clone()],
            moves: played.iter().filter_map(stone).collect(),
            result: record.has_result().then(|| (0, record.conclusion())),
            ..Self::new(0, [columns, rows])
        })
    }
}
