//! What a plugin says about itself: its name and its options.

use std::ops::RangeInclusive;

/// What a plugin says about itself.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// What users type to pick it: letters, digits, `_` and `-`.
    pub name: String,
    /// One line, for `noughts list`.
    pub about: String,
    /// The options that it takes.
    pub options: Vec<OptionSpec>,
    /// How many can play. It is ignored for a strategy.
    pub seats: RangeInclusive<usize>,
}

impl Manifest {
    /// A manifest with no options, for two players.
    pub fn new(name: &str, about: &str) -> Self {
        Self { name: name.to_owned(), about: about.to_owned(), options: Vec::new(), seats: 2..=2 }
    }

    /// Adds an option.
    #[must_use]
    pub fn option(mut self, option: OptionSpec) -> Self {
        self.options.push(option);
        self
    }

    /// Sets how many can play, from 2 to [`MAX_SEATS`](crate::MAX_SEATS).
    #[must_use]
    pub fn seats(mut self, seats: RangeInclusive<usize>) -> Self {
        self.seats = seats;
        self
    }
}

/// The type of an option's [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A string.
    Text,
    /// A list of whole numbers.
    Integers,
    /// A list of cells in the variant's notation.
    Cells,
}

/// The value of an option.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any number.
    Number(f64),
    /// A string.
    Text(String),
    /// A list of whole numbers.
    Integers(Vec<i64>),
    /// Cells as the user wrote them. [`Setup::cells`](crate::Setup::cells) reads them.
    Cells(Vec<String>),
}

impl Value {
    /// Its type.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Bool(_) => Kind::Bool,
            Self::Integer(_) => Kind::Integer,
            Self::Number(_) => Kind::Number,
            Self::Text(_) => Kind::Text,
            Self::Integers(_) => Kind::Integers,
            Self::Cells(_) => Kind::Cells,
        }
    }
}

/// An option that a plugin takes. The host checks what users give against it.
#[derive(Clone, Debug)]
pub struct OptionSpec {
    /// What users type to set it: letters, digits, `_` and `-`.
    pub name: String,
    /// The type of its value.
    pub kind: Kind,
    /// What it does, for users.
    pub help: String,
    /// Its value when the user gives none.
    pub default: Option<Value>,
    /// The range of a number, or of each in a list.
    pub range: Option<RangeInclusive<f64>>,
}

impl OptionSpec {
    /// An option that may be left unset.
    pub fn new(name: &str, kind: Kind, help: &str) -> Self {
        Self { name: name.to_owned(), kind, help: help.to_owned(), default: None, range: None }
    }

    /// An option that always has a value, of the same kind as `default`.
    pub fn with_default(name: &str, default: Value, help: &str) -> Self {
        let kind = default.kind();
        Self { default: Some(default), ..Self::new(name, kind, help) }
    }

    /// Allows only numbers from `min` to `max`, both included.
    #[must_use]
    pub fn range(mut self, min: impl Into<f64>, max: impl Into<f64>) -> Self {
        self.range = Some(min.into()..=max.into());
        self
    }
}

/// Options by name. A getter gives nothing for one that is unset or of another kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options(Vec<(String, Value)>);

impl Options {
    /// Sets an option, in place of any earlier value.
    #[must_use]
    pub fn with(mut self, name: &str, value: Value) -> Self {
        self.0.retain(|(known, _)| known != name);
        self.0.push((name.to_owned(), value));
        self
    }

    /// The name and value of each option that is set.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The value of an option of any kind.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Whether a [`Kind::Bool`] is set and true.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Bool(true))
    }

    /// The value of a [`Kind::Integer`].
    pub fn integer(&self, name: &str) -> Option<i64> {
        if let Value::Integer(integer) = self.get(name)? { Some(*integer) } else { None }
    }

    /// The value of a [`Kind::Number`].
    pub fn number(&self, name: &str) -> Option<f64> {
        if let Value::Number(number) = self.get(name)? { Some(*number) } else { None }
    }

    /// The value of a [`Kind::Text`].
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    /// The value of a [`Kind::Integers`].
    pub fn integers(&self, name: &str) -> Option<&[i64]> {
        if let Value::Integers(integers) = self.get(name)? { Some(integers) } else { None }
    }
}
