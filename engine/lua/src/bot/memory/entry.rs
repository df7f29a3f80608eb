//! One entry of a memory, and its line of text. The text is stored, so it must keep its meaning.

use std::fmt::{self, Write};

use noughts_sdk::Move;

pub(super) type TableId = u64;
/// A table and a key.
pub(super) type Place = (TableId, Value);

/// Room for a table's number, which may change when it is written.
const TABLE_DIGITS: usize = 7;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
    Text(Box<[u8]>),
    Bool(bool),
    Move(Move),
    /// Never a key.
    Table(TableId),
}

impl Value {
    pub const LEAST: Self = Self::Integer(i64::MIN);

    pub fn table(&self) -> Option<TableId> {
        if let Self::Table(table) = *self { Some(table) } else { None }
    }

    fn parse(word: &str) -> Option<Self> {
        Some(match (word, word.split_at_checked(1)?) {
            ("true" | "false", _) => Self::Bool(word == "true"),
            (_, ("\"", rest)) => Self::Text(rest.strip_suffix('"')?.as_bytes().into()),
            (_, ("x", digits)) => {
                let (pairs, []) = digits.as_bytes().as_chunks::<2>() else { return None };
                let digit = |byte| char::from(byte).to_digit(16);
                let byte = |&[high, low]: &[u8; 2]| Some((digit(high)? << 4 | digit(low)?) as u8);
                Self::Text(pairs.iter().map(byte).collect::<Option<_>>()?)
            }
            (_, ("m", number)) => Self::Move(number.parse().ok()?),
            (_, ("t", number)) => Self::Table(parse_table(number)?),
            _ if let Ok(integer) = word.parse() => Self::Integer(integer),
            _ => Self::Float(word.parse::<f64>().ok()?.to_bits()),
        })
    }

    /// Lua turns the key `1.0` into `1`, and has no key NaN.
    fn is_key(&self) -> bool {
        match *self {
            Self::Float(bits) => {
                let (number, end) = (f64::from_bits(bits), -(i64::MIN as f64));
                !(number.is_nan() || number.fract() == 0.0 && (-end..end).contains(&number))
            }
            _ => self.table().is_none(),
        }
    }

    /// At least the length of its word.
    fn size(&self) -> usize {
        let digits = |number: u64| number.checked_ilog10().unwrap_or(0) as usize + 1;
        match *self {
            Self::Integer(integer) => usize::from(integer < 0) + digits(integer.unsigned_abs()),
            Self::Float(_) => "-1.2345678901234567e-100".len(),
            Self::Text(ref bytes) if is_plain(bytes) => bytes.len() + 2,
            Self::Text(ref bytes) => 2 * bytes.len() + 1,
            Self::Bool(_) => "false".len(),
            Self::Move(mv) => 1 + digits(mv.into()),
            Self::Table(_) => 1 + TABLE_DIGITS,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(integer) => integer.fmt(f),
            // The shortest digits that give the same bits, and never those of an integer.
            Self::Float(bits) => write!(f, "{:?}", f64::from_bits(bits)),
            Self::Text(ref bytes) if is_plain(bytes) => {
                write!(f, "\"{}\"", String::from_utf8_lossy(bytes))
            }
            Self::Text(ref bytes) => {
                let digit = |half: u8| char::from(b"0123456789abcdef"[usize::from(half)]);
                let digits = bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]);
                write!(f, "x{}", digits.collect::<String>())
            }
            Self::Bool(flag) => flag.fmt(f),
            Self::Move(mv) => write!(f, "m{mv}"),
            Self::Table(table) => write!(f, "t{table}"),
        }
    }
}

fn is_plain(bytes: &[u8]) -> bool {
    bytes.iter().all(u8::is_ascii_graphic)
}

/// The limit leaves room for the tables that are made later.
fn parse_table(word: &str) -> Option<TableId> {
    word.parse::<u32>().ok().map(TableId::from)
}

/// A line with no value removes the entry. Only a list of changes has such lines.
pub(super) fn parse(line: &str) -> Option<(Place, Option<Value>)> {
    let mut words = line.splitn(3, ' ');
    let place = (parse_table(words.next()?)?, Value::parse(words.next()?).filter(Value::is_key)?);
    words.next().map_or(Some(None), |word| Value::parse(word).map(Some)).map(|value| (place, value))
}

pub(super) fn write(text: &mut String, table: TableId, key: &Value, value: Option<&Value>) {
    // Writing to a string cannot fail.
    let _ = match value {
        Some(value) => writeln!(text, "{table} {key} {value}"),
        None => writeln!(text, "{table} {key}"),
    };
}

/// At least the length of its line.
pub(super) fn size((_, key): &Place, value: &Value) -> usize {
    TABLE_DIGITS + key.size() + value.size() + "  \n".len()
}
