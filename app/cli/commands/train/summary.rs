//! What `train` prints at the end.

use noughts::Result;
use noughts_core::text::{counted, listed};
use noughts_lab::train::Stretch;
use serde::{Deserialize, Serialize};

use crate::output;

const BAR_WIDTH: f64 = 40.0;

/// Its fields are those of `--json`.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub variant: String,
    pub bot: String,
    pub against: Vec<String>,
    pub seed: u64,
    pub games: u64,
    pub curve: Vec<Point>,
    pub seconds: f64,
    /// The file, unless the bot has stored nothing.
    pub memory: Option<String>,
    pub games_in_all: u64,
    /// Those of opponents.
    pub forfeits: u64,
    pub first_forfeit: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Point {
    games: u64,
    score: f64,
    wins: u64,
    draws: u64,
    losses: u64,
}

impl From<Stretch> for Point {
    fn from(stretch: Stretch) -> Self {
        let Stretch { games, wins, draws, losses } = stretch;
        Self { games, score: stretch.score(), wins, draws, losses }
    }
}

/// Against itself a bot scores the same however well it plays, so the share of draws says more.
pub(super) fn plotted(point: &Point, is_self_play: bool) -> f64 {
    let Point { score, wins, draws, losses, .. } = *point;
    if is_self_play { draws as f64 / (wins + draws + losses) as f64 } else { score }
}

impl Summary {
    pub fn print(&self, json: bool) -> Result<()> {
        if json {
            output::print_json(&serde_json::json!(self))?;
        } else {
            output::print(&self.text())?;
        }
        if let Some(first) = &self.first_forfeit {
            let games = counted(self.forfeits, "game");
            output::warn(format!("an opponent forfeited {games}. The first time: {first}"));
        }
        if self.memory.is_none() && self.games > 0 {
            output::warn(format!(
                "{} learnt nothing: it keeps nothing in `game:memory()`",
                self.bot
            ));
        }
        Ok(())
    }

    fn text(&self) -> String {
        let Self { variant, bot, seed, seconds, .. } = self;
        let (games, is_self_play) = (counted(self.games, "game"), self.against.is_empty());
        let against = if is_self_play { "itself".into() } else { listed(&self.against, "and") };
        let mut text = format!(
            "{bot} played {games} of {variant} against {against} in {seconds:.1} s, with seed {seed}."
        );
        let row = |point: &Point| {
            let share = plotted(point, is_self_play);
            let counts =
                [point.games, point.wins, point.draws, point.losses].map(|it| it.to_string());
            let bar = "█".repeat((share * BAR_WIDTH).round() as usize);
            counts.into_iter().chain([format!("{:.1}%", 100.0 * share), bar]).collect::<Vec<_>>()
        };
        if self.games > 0 {
            let last = if is_self_play { "drawn" } else { "score" };
            let heading = ["games", "wins", "draws", "losses", last, ""].map(String::from).to_vec();
            let rows = std::iter::once(heading).chain(self.curve.iter().map(row));
            text += &format!("\n\n{}", output::table(rows, 0..5));
        }
        if let Some(file) = &self.memory {
            let games = counted(self.games_in_all, "game");
            text += &format!("\n\nWhat it has learnt from {games} of {variant} is in {file}.");
        }
        text
    }
}
