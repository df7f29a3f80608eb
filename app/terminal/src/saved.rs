//! The list of saved games, for the full screen and the plain menu.

use noughts_core::Result;

pub trait SavedGames {
    /// The newest of those with a number below `before`. `text` is part of a variant's name or a player's.
    fn list(
        &self,
        text: &str,
        finished: Option<bool>,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Row>>;

    fn delete(&mut self, number: i64) -> Result<()>;

    /// Gives the name of the file that it wrote.
    fn export(&self, number: i64) -> Result<String>;
}

pub struct Row {
    pub number: i64,
    pub is_finished: bool,
    /// All that is said of it, after its number.
    pub label: String,
}

/// How the list was left.
pub enum Pick {
    Resume(i64),
    Review(i64),
    Menu,
    Quit,
}

impl Row {
    pub(crate) fn opened(&self) -> Pick {
        if self.is_finished { Pick::Review(self.number) } else { Pick::Resume(self.number) }
    }
}
