//! Other programs' formats and protocols.

pub mod gomocup;

/// The ways to talk to an outside program, beside the engine's own `exec`.
pub const PROTOCOLS: &[noughts_host::outside::Protocol] = &[gomocup::PROTOCOL];
