//! An order for a table's keys that is the same in every run. Lua's own order depends on addresses.

use super::{Call, Host, Table, Value};

/// Numbers come first, so that a list keeps its own order.
#[derive(PartialEq, PartialOrd)]
pub(super) enum Rank<'a> {
    Nil,
    Integer(i64),
    Number(f64),
    Text(&'a [u8]),
    Bool(bool),
    Move(u32),
    /// A function of Lua's library, by its distance from another one, which is fixed in one build.
    Builtin(isize),
    /// By age.
    Object(u64),
}

impl<H: Host> Call<'_, H> {
    #[inline]
    pub(super) fn rank<'a>(&self, value: Value<'a>) -> Rank<'a> {
        match value {
            Value::Nil => Rank::Nil,
            Value::Integer(integer) => Rank::Integer(integer),
            Value::Number(number) => Rank::Number(number),
            Value::Text(text) => Rank::Text(text),
            Value::Bool(flag) => Rank::Bool(flag),
            Value::Move(mv) => Rank::Move(mv),
            Value::Table(Table(slot))
            | Value::Function(slot)
            | Value::Coroutine(slot)
            | Value::Object(slot) => self.rank_at(slot),
        }
    }

    /// The number that scripts see in place of an object's address.
    pub fn identity(&self, value: Value) -> Option<i64> {
        match self.rank(value) {
            Rank::Object(serial) => Some(serial as i64),
            Rank::Builtin(distance) => Some(i64::from(distance as u32)),
            _ => None,
        }
    }
}
