//! The questions of the start menu, for the full-screen and the plain menu.

use std::num::NonZeroUsize;

/// The longest puzzle that the menu offers.
const LONGEST_PUZZLE: usize = 4;
/// The ladder comes after so many bots.
const FIRST_BOTS: usize = 5;

/// Its texts are users', not yet made printable.
pub trait Model {
    fn profiles(&self) -> Vec<Entry>;

    /// The default comes first.
    fn variants(&self) -> Vec<VariantEntry>;

    /// The default comes first.
    fn bots(&self) -> Vec<Entry>;

    /// The steps of the ladder, and the one that gives this person an even game, if they have a rating.
    fn ladder(&self, person: &Entry, variant: &str) -> (Vec<Entry>, Option<Entry>);

    /// What was chosen last time by this person or, with none, by whoever played last.
    fn remembered(&self, person: Option<&Entry>) -> Option<Remembered>;

    /// A line about the unfinished game, if there is one.
    fn unfinished(&self) -> Option<String>;

    /// Why profiles are not on offer, if they are not.
    fn warning(&self) -> Option<String>;

    /// Why a nickname cannot be used. It is checked before the symbol is asked for.
    fn check_nickname(&self, nickname: &str) -> Result<(), String>;

    /// A blank symbol takes the default. An error is a reason to show before asking again.
    fn create_profile(&mut self, nickname: &str, symbol: &str) -> Result<Entry, String>;
}

/// Stored in the database, so its fields are part of that format.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Remembered {
    /// As `-p` takes them, as is `opponent`.
    pub person: String,
    /// If the person was a guest who gave one.
    pub name: Option<String>,
    pub variant: String,
    pub opponent: Option<String>,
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

    fn named(name: String) -> Self {
        if name.is_empty() {
            Self::guest()
        } else {
            Self { label: format!("A person named {name}"), name, ..Self::guest() }
        }
    }

    /// The name that a guest gave, if this is one who did.
    pub fn guests_name(&self) -> Option<&str> {
        let guest = Self::guest();
        (self.player == guest.player && self.name != guest.name).then_some(&self.name)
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
    SavedGames,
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
    Puzzle {
        variant: String,
        person: Entry,
        within: NonZeroUsize,
    },
}

/// A row of a list, or the answers to the further questions that one leads to.
#[derive(Clone)]
pub(crate) enum Item {
    Player(Entry),
    Variant(VariantEntry),
    /// As an opponent. It leads to a `Named`.
    Guest,
    /// `first` is for a first player who is a guest too. Alone, a guest needs no name.
    Named {
        first: Option<String>,
        name: String,
    },
    NewProfile,
    Resume(String),
    /// It leads to a `Link`.
    Join,
    Link {
        link: String,
        name: String,
    },
    SavedGames,
    Puzzles,
    Within(NonZeroUsize),
    Ladder,
    Start,
}

impl Item {
    /// A word that may be typed in place of its number, and its line.
    pub(crate) fn name_and_label(&self) -> (String, String) {
        let (name, label) = match self {
            Self::Player(entry) => (&*entry.name, &*entry.label),
            Self::Variant(variant) => {
                (&*variant.name, &*format!("{} ({})", variant.title, variant.name))
            }
            Self::Guest | Self::Named { .. } => ("guest", &*Entry::guest().label),
            Self::NewProfile => ("new", "Make a new profile"),
            Self::Resume(game) => ("", &*format!("Continue the unfinished game: {game}")),
            Self::Join | Self::Link { .. } => ("join", "Join a friend's game, by its link"),
            Self::SavedGames => ("games", "Saved games"),
            Self::Puzzles => ("puzzles", "Puzzles"),
            Self::Within(moves) => ("", &*format!("Win in {moves}")),
            Self::Ladder => ("skill", "Computer: a step of the ladder, from 1 to 10"),
            Self::Start => ("", "Start the game"),
        };
        (name.to_owned(), label.to_owned())
    }
}

/// What has been chosen so far.
#[derive(Default)]
pub(crate) struct Answers {
    /// The first is picked before the variant, and the rest after it.
    pub seated: Vec<Entry>,
    pub variant: Option<VariantEntry>,
    wants_puzzle: bool,
    /// A question that an item has led to: its words, its answers and the default.
    further: Option<(String, Vec<Entry>, usize)>,
}

impl Answers {
    pub(crate) fn question(&self) -> String {
        match (&self.further, &self.variant, self.seated.len()) {
            (Some((question, ..)), ..) => question,
            (.., 0) if self.wants_puzzle => "Who is solving?",
            (.., 0) => "Who is playing?",
            (_, None, _) => "Which game?",
            _ if self.wants_puzzle => "How long a puzzle?",
            (.., 1) => "Against whom?",
            (.., seated) => return format!("Who is player {}?", seated + 1),
        }
        .to_owned()
    }

    /// The answers to the next question, and the index of the default.
    pub(crate) fn items(&self, model: &dyn Model) -> (Vec<Item>, usize) {
        let last = model.remembered(self.seated.first());
        let (items, usual): (Vec<_>, _) = match (&self.further, &self.variant) {
            (Some((_, entries, default)), _) => {
                return (entries.iter().cloned().map(Item::Player).collect(), *default);
            }
            _ if self.seated.is_empty() => (self.people(model), last.map(|last| last.person)),
            (_, None) => {
                let fits =
                    |variant: &VariantEntry| !self.wants_puzzle || variant.seats.contains(&2);
                (
                    model.variants().into_iter().filter(fits).map(Item::Variant).collect(),
                    last.map(|last| last.variant),
                )
            }
            _ if self.wants_puzzle => {
                return (
                    (1..=LONGEST_PUZZLE).filter_map(NonZeroUsize::new).map(Item::Within).collect(),
                    1,
                );
            }
            (_, Some(variant)) => {
                let usual =
                    last.filter(|last| last.variant == variant.name).and_then(|last| last.opponent);
                (self.opponents(model, variant, usual.as_deref()), usual)
            }
        };
        let first_bot = model.bots().first().map(|bot| bot.player.clone());
        let rank = |item: &Item| match item {
            Item::Start => 0,
            Item::Player(entry) if Some(&entry.player) == usual.as_ref() => 1,
            Item::Variant(variant) if Some(&variant.name) == usual.as_ref() => 1,
            Item::Guest if Some(Entry::guest().player) == usual => 1,
            Item::Player(entry) if Some(&entry.player) == first_bot.as_ref() => 2,
            Item::Player(entry) if *entry == Entry::guest() => 3,
            Item::Variant(_) => 3,
            _ => 4,
        };
        let default = (0..items.len()).min_by_key(|&index| rank(&items[index])).unwrap_or(0);
        (items, default)
    }

    fn people(&self, model: &dyn Model) -> Vec<Item> {
        let mut items: Vec<_> =
            model.profiles().into_iter().chain([Entry::guest()]).map(Item::Player).collect();
        items.extend(model.warning().is_none().then_some(Item::NewProfile));
        if !self.wants_puzzle {
            items.extend(model.unfinished().map(Item::Resume));
            items.extend([Item::Join, Item::SavedGames, Item::Puzzles]);
        }
        items
    }

    fn opponents(
        &self,
        model: &dyn Model,
        variant: &VariantEntry,
        usual: Option<&str>,
    ) -> Vec<Item> {
        let (steps, even) = model.ladder(&self.seated[0], &variant.name);
        let is_apart = |step: &Entry| {
            Some(&*step.player) == usual
                && even.as_ref().is_none_or(|even| even.player != step.player)
        };
        let profiles = model.profiles().into_iter().filter(|entry| !self.seated.contains(entry));
        let entries = profiles.chain(even.clone()).chain(steps.into_iter().filter(is_apart));
        let mut bots = model.bots().into_iter().map(Item::Player);
        let mut items: Vec<_> =
            entries.map(Item::Player).chain(bots.by_ref().take(FIRST_BOTS)).collect();
        items.extend([Item::Ladder].into_iter().chain(bots).chain([Item::Guest]));
        items.extend(model.warning().is_none().then_some(Item::NewProfile));
        items.extend(variant.seats.contains(&self.seated.len()).then_some(Item::Start));
        items.push(Item::Player(Entry::remote()));
        items
    }

    /// If the first player is a guest with no name yet: the one that they gave last time, or nothing.
    pub(crate) fn first_guests_name(&self, model: &dyn Model) -> Option<String> {
        let guest = self
            .seated
            .first()
            .filter(|first| self.seated.len() == 1 && **first == Entry::guest())?;
        Some(model.remembered(Some(guest)).and_then(|last| last.name).unwrap_or_default())
    }

    /// `None` until the choice is complete. The caller asks for names and links itself.
    pub(crate) fn choose(&mut self, item: Item, model: &dyn Model) -> Option<Choice> {
        let (start, variant) =
            (matches!(item, Item::Start), self.variant.as_ref().map(|it| it.name.clone()));
        self.further = None;
        match item {
            Item::Resume(_) => return Some(Choice::Resume),
            Item::SavedGames => return Some(Choice::SavedGames),
            Item::Link { link, name } => return Some(Choice::Join { link, name }),
            Item::Within(within) => {
                return Some(Choice::Puzzle {
                    variant: variant?,
                    person: self.seated[0].clone(),
                    within,
                });
            }
            Item::Puzzles => self.wants_puzzle = true,
            Item::Player(entry) => self.seated.push(entry),
            Item::Named { first, name } => {
                first.into_iter().for_each(|first| self.seated[0] = Entry::named(first));
                let person = Entry::named(name);
                match model
                    .bots()
                    .into_iter()
                    .find(|bot| bot.name.eq_ignore_ascii_case(&person.name))
                {
                    Some(bot) => {
                        self.further = Some((
                            format!("Did you mean the bot `{}`?", bot.name),
                            vec![bot, person],
                            0,
                        ))
                    }
                    _ => self.seated.push(person),
                }
            }
            Item::Ladder => {
                let (steps, even) = model.ladder(&self.seated[0], &variant?);
                let default = steps
                    .iter()
                    .position(|step| even.as_ref().is_some_and(|even| even.player == step.player));
                self.further = Some(("Which step?".to_owned(), steps, default.unwrap_or(0)));
            }
            Item::Variant(variant) => self.variant = Some(variant),
            Item::Guest | Item::NewProfile | Item::Join | Item::Start => {}
        }
        let variant = self.variant.as_ref()?;
        (start || self.seated.len() >= *variant.seats.end())
            .then(|| Choice::Play { variant: variant.name.clone(), players: self.seated.clone() })
    }

    pub(crate) fn go_back(&mut self) {
        if self.further.take().is_none() && (self.seated.len() > 1 || self.variant.take().is_none())
        {
            self.wants_puzzle &= self.seated.pop().is_some();
        }
    }
}
