//! Levels, which go up with wins in a row, and back to 1 with a loss.

use noughts_core::text::counted;
use serde::Deserialize;

const NAMES: [&str; 4] = ["beginner", "intermediate", "advanced", "expert"];

/// The wins in a row that levels 2, 3 and 4 need.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Thresholds")]
pub struct Ladder([u32; 3]);

#[derive(Deserialize)]
struct Thresholds {
    intermediate: u32,
    advanced: u32,
    expert: u32,
}

impl TryFrom<Thresholds> for Ladder {
    type Error = String;

    fn try_from(Thresholds { intermediate, advanced, expert }: Thresholds) -> Result<Self, String> {
        if 0 < intermediate && intermediate < advanced && advanced < expert {
            return Ok(Self([intermediate, advanced, expert]));
        }
        Err(format!(
            "each level must need more wins than the one before, and at least 1, but they need {intermediate}, {advanced} and {expert}"
        ))
    }
}

impl Ladder {
    pub(crate) fn has_step_at(self, wins: u32) -> bool {
        self.0.contains(&wins)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// From 1.
    pub level: u32,
    pub games: u32,
    /// One for each win.
    pub points: u32,
    /// The wins in a row so far.
    pub streak: u32,
}

impl Standing {
    /// `score` is 1, 0 or -1. A win that was `assisted` by an undo or a hint does not add to the streak.
    #[must_use]
    pub(crate) fn after(self, score: i32, assisted: bool, ladder: Ladder) -> Self {
        let games = self.games.saturating_add(1);
        match score {
            ..0 => Self { games, level: 1, streak: 0, ..self },
            0 => Self { games, streak: 0, ..self },
            1.. => {
                let streak = self.streak.saturating_add(u32::from(!assisted));
                let earned = 1 + ladder.0.iter().filter(|&&wins| streak >= wins).count() as u32;
                let points = self.points.saturating_add(1);
                Self { games, points, streak, level: self.level.max(earned) }
            }
        }
    }

    pub fn level_name(self) -> &'static str {
        NAMES[(self.level as usize).clamp(1, NAMES.len()) - 1]
    }

    /// The level, and what the next one needs.
    pub fn describe(self, ladder: Ladder) -> String {
        let Self { level, streak, .. } = self;
        let next = match ladder.0.get((level as usize).saturating_sub(1)) {
            Some(wins) => format!("Level {} needs {wins}.", level + 1),
            None => "That is the highest level.".to_owned(),
        };
        format!(
            "level {level}, {}, with {} in a row. {next}",
            self.level_name(),
            counted(streak, "win")
        )
    }
}
