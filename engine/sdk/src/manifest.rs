//! What a plugin says about itself: its name and its options.

use std::ops::RangeInclusive;

#[derive(Clone, Debug)]
pub struct Manifest {
    pub name: String,
    /// One line, for `noughts list`.
    pub about: String,
    pub options: Vec<OptionSpec>,
    /// How many can play. Only rules have a say in it.
    pub seats: RangeInclusive<usize>,
}

impl Manifest {
    pub fn new(name: &str, about: &str) -> Self {
        Self { name: name.to_owned(), about: about.to_owned(), options: Vec::new(), seats: 2..=2 }
    }

    #[must_use]
    pub fn option(mut self, option: OptionSpec) -> Self {
        self.options.push(option);
        self
    }

    #[must_use]
    pub fn seats(mut self, seats: RangeInclusive<usize>) -> Self {
        self.seats = seats;
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Integer,
    Number,
    Text,
    Integers,
    /// A list of cells in the variant's notation.
    Cells,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    Integers(Vec<i64>),
    Cells(Vec<String>),
}

impl Value {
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
    pub name: String,
    pub kind: Kind,
    pub help: String,
    pub default: Option<Value>,
    /// The range of a number, or of each in a list.
    pub range: Option<RangeInclusive<f64>>,
}

impl OptionSpec {
    /// An option that may be left unset.
    pub fn new(name: &str, kind: Kind, help: &str) -> Self {
        Self { name: name.to_owned(), kind, help: help.to_owned(), default: None, range: None }
    }

    pub fn with_default(name: &str, default: Value, help: &str) -> Self {
        let kind = default.kind();
        Self { default: Some(default), ..Self::new(name, kind, help) }
    }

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
    #[must_use]
    pub fn with(mut self, name: &str, value: Value) -> Self {
        self.0.retain(|(known, _)| known != name);
        self.0.push((name.to_owned(), value));
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Bool(true))
    }

    pub fn integer(&self, name: &str) -> Option<i64> {
        if let Value::Integer(integer) = self.get(name)? { Some(*integer) } else { None }
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        if let Value::Number(number) = self.get(name)? { Some(*number) } else { None }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    pub fn integers(&self, name: &str) -> Option<&[i64]> {
        if let Value::Integers(integers) = self.get(name)? { Some(integers) } else { None }
    }
}
