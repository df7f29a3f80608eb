//! What the start menu offers and what is chosen from it, for the full-screen and the plain menu.

/// Its texts are users', not yet made printable.
pub trait Model {
    fn profiles(&self) -> Vec<Entry>;

    /// The default comes first.
    fn variants(&self) -> Vec<VariantEntry>;

    /// The default comes first.
    fn bots(&self) -> Vec<Entry>;

    /// A line about the unfinished game, if there is one.
    fn unfinished(&self) -> Option<String>;

    /// Why profiles are not on offer, if they are not.
    fn warning(&self) -> Option<String>;

    /// Why a nickname cannot be had, so that nobody is asked for its symbol in vain.
    fn check_nickname(&self, nickname: &str) -> Result<(), String>;

    /// A blank symbol takes the default. An error is a reason to show before asking again.
    fn create_profile(&mut self, nickname: &str, symbol: &str) -> Result<Entry, String>;

    /// The list from which an opponent is picked by number: the profiles that are not yet
    /// `seated`, the computer players, and a guest. It comes with the index of the default.
    fn opponents(&self, seated: &[Entry]) -> (Vec<Entry>, usize) {
        let mut entries: Vec<_> =
            self.profiles().into_iter().filter(|entry| !seated.contains(entry)).collect();
        let default = entries.len();
        entries.extend(self.bots());
        entries.push(Entry::guest());
        (entries, default)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// As `-p` takes it.
    pub player: String,
    pub name: String,
    /// The whole line of a list, to go after its number: `1- Nick name: TicToe, ...`.
    pub label: String,
}

impl Entry {
    pub fn guest() -> Self {
        Self {
            player: "human".to_owned(),
            name: "Guest".to_owned(),
            label: "A guest at this keyboard".to_owned(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct VariantEntry {
    pub name: String,
    pub title: String,
    pub summary: String,
    pub seats: std::ops::RangeInclusive<usize>,
}

pub enum Choice {
    Resume,
    /// The players are in the first game's order of seats, and as many as the variant allows.
    Play {
        variant: String,
        players: Vec<Entry>,
    },
}
