//! TOML as values that remember where they were written.

use noughts_core::text::{quoted, suggestion};
use noughts_core::{Error, OptionValue, Result};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Item {
    Bool(bool),
    Integer(i64),
    /// Kept as written, because JSON cannot carry `inf` or `nan` to a worker.
    Number(String),
    Text(String),
    List(Vec<Item>),
    Table(Vec<Field>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Field {
    pub(crate) key: String,
    pub(crate) item: Item,
    /// `FILE:LINE`, or the argument.
    pub(crate) place: String,
    /// The value as typed, if it came from the command line.
    pub(crate) typed: Option<String>,
}

struct Source<'a> {
    name: &'a str,
    line_starts: Vec<usize>,
}

pub(crate) fn parse(name: &str, text: &str) -> Result<Vec<Field>> {
    let source = Source::new(name, text);
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(source.line(offset) - 1).unwrap_or_default().trim();
        let hint = match line {
            _ if line.contains(['“', '”', '‘', '’']) => "; use straight quotes",
            _ if line.contains('\u{a0}') => "; it has a no-break space, so type its spaces again",
            _ if error.message().contains("recurse") => "; the limit is 80 levels of nesting",
            _ if error.message().contains("must be quoted") => {
                "; put text in quotes, and a list in brackets as in [3, 3]"
            }
            _ => "",
        };
        Error::bad_input(format!(
            "{} is not valid TOML: {}{hint}",
            quoted(line),
            error.message().trim()
        ))
        .at(source.place(offset))
    })?;
    source.fields(table.get_ref())
}

impl<'a> Source<'a> {
    fn new(name: &'a str, text: &str) -> Self {
        Self { name, line_starts: text.match_indices('\n').map(|(offset, _)| offset + 1).collect() }
    }

    fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) + 1
    }

    fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line(offset))
    }

    fn fields(&self, table: &DeTable) -> Result<Vec<Field>> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let mut seen = std::collections::HashSet::new();
        let field = |(key, value): (&Spanned<toml::de::DeString>, _)| {
            let (place, key) = (self.place(key.span().start), key.get_ref().trim().to_owned());
            if !seen.insert(key.to_lowercase()) {
                return Err(Error::bad_input(format!(
                    "{} is given twice, in different letter case; keep one",
                    quoted(&key)
                ))
                .at(place));
            }
            Ok(Field { key, item: self.item(value)?, place, typed: None })
        };
        entries.into_iter().map(field).collect()
    }

    fn item(&self, value: &Spanned<DeValue>) -> Result<Item> {
        let too_large =
            |_| Error::bad_input("that number is too large").at(self.place(value.span().start));
        Ok(match value.get_ref() {
            DeValue::Boolean(flag) => Item::Bool(*flag),
            DeValue::Integer(integer) => Item::Integer(
                i64::from_str_radix(integer.as_str(), integer.radix()).map_err(too_large)?,
            ),
            DeValue::Float(number) => Item::Number(number.as_str().to_owned()),
            DeValue::String(text) => Item::Text(text.to_string()),
            DeValue::Datetime(date) => Item::Text(date.to_string()),
            DeValue::Array(items) => {
                Item::List(items.iter().map(|item| self.item(item)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Item::Table(self.fields(table)?),
        })
    }
}

impl Item {
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(*integer as f64),
            Self::Number(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Bool(flag) => (*flag).into(),
            Self::Integer(integer) => (*integer).into(),
            Self::Number(_) => self.number().into(),
            Self::Text(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Table(fields) => fields
                .iter()
                .map(|field| (field.key.to_lowercase(), field.item.to_json()))
                .collect(),
        }
    }
}

impl From<&OptionValue> for Item {
    fn from(value: &OptionValue) -> Self {
        match value {
            OptionValue::Bool(flag) => Self::Bool(*flag),
            OptionValue::Integer(integer) => Self::Integer(*integer),
            OptionValue::Number(number) => Self::Number(number.to_string()),
            OptionValue::Text(text) => Self::Text(text.clone()),
            OptionValue::List(values) => Self::List(values.iter().map(Self::from).collect()),
        }
    }
}

impl Field {
    /// `KEY=VALUE` from the command line. The value is TOML, or else text.
    pub(crate) fn assignment(text: &str, place: &str) -> Result<Self> {
        let malformed = || Error::bad_input(format!("{} is not KEY=VALUE", quoted(text))).at(place);
        let (key, value) = text
            .split_once('=')
            .map(|(key, value)| (key.trim(), value.trim()))
            .ok_or_else(malformed)?;
        let parsed = DeValue::parse(value)
            .ok()
            .and_then(|parsed| Source::new(place, value).item(&parsed).ok());
        // People write `.5`, which TOML does not allow.
        let plain = || {
            if value.starts_with('.') && value.parse::<f64>().is_ok() {
                Item::Number(value.into())
            } else {
                Item::Text(value.into())
            }
        };
        Ok(Self {
            key: key.to_owned(),
            item: parsed.unwrap_or_else(plain),
            place: place.to_owned(),
            typed: Some(value.to_owned()),
        })
    }

    pub(crate) fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error::bad_input(message).at(&self.place)
    }

    pub(crate) fn unknown<'a>(
        &self,
        what: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Error {
        self.error(format!(
            "unknown {what} {}; {}",
            quoted(&self.key),
            suggestion(&self.key, known)
        ))
    }

    pub(crate) fn must_be(&self, wanted: &str) -> Error {
        let found = match (&self.typed, &self.item) {
            (Some(typed), _) => quoted(typed),
            (_, Item::Table(_)) => "a table".to_owned(),
            (_, Item::Text(text)) => format!("the text {}", quoted(text)),
            (_, Item::Number(number)) => quoted(number),
            (_, item) => quoted(&item.to_json().to_string()),
        };
        self.error(format!("`{}` must be {wanted}, not {found}", self.key))
    }

    pub(crate) fn text(&self) -> Result<&str> {
        match (&self.item, &self.typed) {
            (Item::Text(text), _) | (_, Some(text)) => Ok(text),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    pub(crate) fn count(&self, min: u64, max: u64) -> Result<u64> {
        match self.item {
            Item::Integer(integer)
                if u64::try_from(integer).is_ok_and(|count| (min..=max).contains(&count)) =>
            {
                Ok(integer as u64)
            }
            _ if max == u64::MAX => Err(self.must_be(&format!("a whole number, {min} or more"))),
            _ => Err(self.must_be(&format!("a whole number from {min} to {max}"))),
        }
    }

    pub(crate) fn table(&self) -> Result<&[Self]> {
        if let Item::Table(fields) = &self.item {
            Ok(fields)
        } else {
            Err(self.must_be(&format!("a table, under a line `[{}]`", self.key)))
        }
    }
}
