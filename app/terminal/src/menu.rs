//! The questions of the start menu, for the full-screen and the plain menu.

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

    /// Why a nickname cannot be used. It is checked before the symbol is asked for.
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
        let [player, name, label] =
            ["human", "Guest", "A guest at this keyboard"].map(String::from);
        Self { player, name, label }
    }

    pub fn remote() -> Self {
        let [player, name, label] =
            ["remote", "Friend", "A friend somewhere else, who gets a link"].map(String::from);
        Self { player, name, label }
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
    /// A game that someone else hosts.
    Join {
        link: String,
        name: String,
    },
    /// The players are in the first game's order of seats, and as many as the variant allows.
    Play {
        variant: String,
        players: Vec<Entry>,
    },
}

/// A row of a list.
#[derive(Clone)]
pub(crate) enum Item {
    Player(Entry),
    Variant(VariantEntry),
    NewProfile,
    Resume(String),
    /// It leads to questions, whose answers make a `Link`.
    Join,
    Link {
        link: String,
        name: String,
    },
    Start,
}

/// What has been chosen so far.
#[derive(Default)]
pub(crate) struct Answers {
    /// The first is picked before the variant, and the rest after it.
    pub seated: Vec<Entry>,
    pub variant: Option<VariantEntry>,
}

impl Answers {
    pub(crate) fn question(&self) -> &'static str {
        match self.variant {
            _ if self.seated.is_empty() => "Who is playing?",
            None => "Which game?",
            Some(_) => "Against whom?",
        }
    }

    /// The answers to the next question, and the index of the default.
    pub(crate) fn items(&self, model: &dyn Model) -> (Vec<Item>, usize) {
        let ((players, default), last) = match &self.variant {
            _ if self.seated.is_empty() => {
                let people = [model.profiles(), vec![Entry::guest()]].concat();
                ((people.clone(), people.len() - 1), model.unfinished().map(Item::Resume))
            }
            None => return (model.variants().into_iter().map(Item::Variant).collect(), 0),
            Some(variant) => {
                let has_enough = variant.seats.contains(&self.seated.len());
                (model.opponents(&self.seated), has_enough.then_some(Item::Start))
            }
        };
        let mut items: Vec<_> = players.into_iter().map(Item::Player).collect();
        items.extend(model.warning().is_none().then_some(Item::NewProfile));
        let default = if let Some(Item::Start) = last { items.len() } else { default };
        items.extend(last);
        items.push(if self.seated.is_empty() { Item::Join } else { Item::Player(Entry::remote()) });
        (items, default)
    }

    /// `None` until the choice is complete. The caller asks the further questions itself.
    pub(crate) fn choose(&mut self, item: Item) -> Option<Choice> {
        let start = matches!(item, Item::Start);
        match item {
            Item::Resume(_) => return Some(Choice::Resume),
            Item::Link { link, name } => return Some(Choice::Join { link, name }),
            Item::Player(entry) => self.seated.push(entry),
            Item::Variant(variant) => self.variant = Some(variant),
            Item::NewProfile | Item::Join | Item::Start => {}
        }
        let variant = self.variant.as_ref()?;
        (start || self.seated.len() >= *variant.seats.end())
            .then(|| Choice::Play { variant: variant.name.clone(), players: self.seated.clone() })
    }

    pub(crate) fn go_back(&mut self) {
        if self.seated.len() > 1 || self.variant.take().is_none() {
            self.seated.pop();
        }
    }
}
