//! The kinds of five in a row, as Gomocup numbers them and as other programs' files name them.

use noughts_core::{OptionValue, Recipe, Result, RulesSource, Style, Variant};
use noughts_sdk::{Position, Positional};

/// `grid`'s options, each with the bit that it has in a rule's number.
const OPTIONS: [(&str, i64); 3] = [("exact", 1), ("renju", 4), ("caro", 8)];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    pub(crate) number: i64,
    pub(crate) name: &'static str,
    title: &'static str,
    /// What the name of a tournament has in it.
    pub(crate) word: &'static str,
}

const RULES: [Rule; 6] = [
    Rule { number: 0, name: "gomoku", title: "Gomoku", word: "Freestyle" },
    Rule { number: 1, name: "gomoku-exact", title: "Gomoku, exactly five", word: "Standard" },
    Rule { number: 4, name: "renju", title: "Renju", word: "Renju" },
    Rule { number: 5, name: "renju-exact", title: "Renju, exactly five", word: "Rule5" },
    Rule { number: 8, name: "caro-or-more", title: "Caro, five or more", word: "Rule8" },
    Rule { number: 9, name: "caro", title: "Caro", word: "Caro" },
];

impl Rule {
    pub(crate) const FIVE_OR_MORE: Self = RULES[0];
    pub(crate) const NUMBERS: &str =
        "0 (five or more), 1 (exactly five), 4 or 5 (renju), and 8 or 9 (caro)";
    pub(crate) const VARIANTS: &str = "`gomoku`, `gomoku-exact`, `renju` or `caro`";

    pub(crate) fn numbered(number: i64) -> Option<Self> {
        RULES.into_iter().find(|rule| rule.number == number)
    }

    /// A name such as `Standard renju` is about renju, so the plainest rules are tried last.
    pub(crate) fn hinted_by(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        RULES.into_iter().rfind(|rule| text.contains(&rule.word.to_lowercase()))
    }

    /// `None` unless the variant is five in a row, for two players on a plain board.
    pub(crate) fn of(Variant { game, recipe, .. }: &Variant) -> Result<Option<Self>> {
        let is_open = Position::start(game)?.moves()?.len() == game.shape().cells();
        if !is_open || game.seats() != 2 || game.shape().sizes().len() != 2 {
            return Ok(None);
        }
        if let Some(promise @ Positional { exact, .. }) = game.positional() {
            let is_plain = promise == Positional { length: 5, exact, ..Positional::default() };
            return Ok(Self::numbered(exact.into()).filter(|_| is_plain));
        }
        // No extension describes renju or caro, so only `grid`'s options can tell.
        let bit = |(name, value): (&String, &OptionValue)| match (name.as_str(), value) {
            ("size" | "line" | "blocked", _) | (_, OptionValue::Bool(false)) => Some(0),
            ("per_turn", OptionValue::List(marks)) => {
                marks.iter().all(|marks| *marks == OptionValue::Integer(1)).then_some(0)
            }
            _ => OPTIONS.iter().find(|(known, _)| name == known).map(|&(_, bit)| bit),
        };
        let is_five = recipe.rules == grid()
            && game.lines()?.is_some_and(|lines| lines.iter().all(|line| line.len() == 5));
        let number = recipe.options.iter().map(bit).sum::<Option<i64>>();
        Ok(number.filter(|_| is_five).and_then(Self::numbered))
    }

    /// Not read from a file, since a user's own `gomoku.toml` may be another game.
    pub(crate) fn recipe(self, size: [usize; 2]) -> Recipe {
        let flags = OPTIONS.into_iter().filter(|(_, bit)| self.number & bit != 0);
        let flags = flags.map(|(name, _)| (name, OptionValue::Bool(true)));
        let options = [("size", size_option(size)), ("line", OptionValue::Integer(5))];
        Recipe {
            title: self.title.to_owned(),
            notation: Style::Letters,
            options: flags.chain(options).map(|(name, value)| (name.to_owned(), value)).collect(),
            ..Recipe::plain(self.name, grid(), 2)
        }
    }
}

pub(crate) fn size_option(size: [usize; 2]) -> OptionValue {
    OptionValue::List(size.map(|length| OptionValue::Integer(length as i64)).into())
}

fn grid() -> RulesSource {
    RulesSource::Plugin("grid".to_owned())
}
