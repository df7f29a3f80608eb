//! Other programs' formats and protocols.

pub mod gomocup;
