//! A value on Lua's stack. Reading one copies nothing and runs no metamethod.

use std::borrow::Cow;

use noughts_core::text;
use noughts_sdk::Move;

use super::raw::{Slot, Table};

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Nil,
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(&'a [u8]),
    /// A light userdata. It needs no allocation, and a script cannot make one from a number.
    Move(Move),
    Table(Table<'a>),
    Function(Slot<'a>),
    Coroutine(Slot<'a>),
    /// A [`super::Host::Object`].
    Object(Slot<'a>),
}

impl<'a> Value<'a> {
    pub fn is_nil(self) -> bool {
        matches!(self, Self::Nil)
    }

    /// As in Lua, `2.0` is accepted as `2`.
    #[inline]
    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 9e18 => {
                Some(number as i64)
            }
            _ => None,
        }
    }

    pub fn number(self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        if let Self::Text(bytes) = self { Some(String::from_utf8_lossy(bytes)) } else { None }
    }

    /// A whole number from 1 to `count`, as an index from 0.
    #[inline]
    pub fn ordinal(self, what: &str, count: usize) -> Result<usize, String> {
        match self.integer() {
            Some(number) if (1..=count as i64).contains(&number) => Ok(number as usize - 1),
            _ => Err(format!("{what} is a number from 1 to {count}, not {self}")),
        }
    }
}

/// For a message: "not {value}".
impl std::fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Text(bytes) => {
                let start = String::from_utf8_lossy(&bytes[..bytes.len().min(400)]);
                write!(f, "the text {}", text::quoted(&start))
            }
            Self::Move(_) => f.write_str("a move"),
            Self::Table(_) => f.write_str("a table"),
            Self::Function(_) => f.write_str("a function"),
            Self::Coroutine(_) => f.write_str("a coroutine"),
            Self::Object(_) => f.write_str("a game"),
        }
    }
}
