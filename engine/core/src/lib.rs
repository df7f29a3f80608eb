//! The bus, the referee and notation. It does no I/O, and knows no game.
//!
//! The library `noughts` offers many of these items as its own, so those must stay compatible.
#![deny(missing_docs)]

mod adapters;
mod bot;
mod bus;
mod clock;
#[allow(missing_docs)]
pub mod conformance;
mod dead_game;
mod deprecated;
#[allow(missing_docs)]
pub mod encoding;
mod error;
mod fields;
mod frame;
mod game_match;
pub mod json;
mod notation;
#[allow(missing_docs)]
mod recipe;
#[allow(missing_docs)]
pub mod record;
mod referee;
#[allow(missing_docs)]
pub mod review;
pub mod seeds;
mod table;
pub mod text;
pub mod threats;
mod tracker;
mod variant;

pub use adapters::{BotAdapter, DeadGameAdapter, ThreatAdapter};
pub use bot::{
    Answer, Bot, BotFactory, BotObserver, Budget, NoObserver, Reload, Seating, Throttle, Timed,
    names_around,
};
pub use bus::{
    Ahead, Bus, Command, Driver, Event, Listener, Next, Notice, Publisher, SEARCH_STACK, Sender,
    Timings, Turn, TurnId,
};
pub use clock::{Clocks, TimeControl, TimeLeft};
#[doc(hidden)]
pub use deprecated::*;
pub use error::{Error, ErrorKind, Result};
pub use frame::{Conclusion, Frame, Legal, Played, Reason};
pub use game_match::{Match, MatchSetup, Offer, OfferKind};
pub use notation::{Axis, Notation, Style};
pub use recipe::{OptionValue, Recipe, RulesSource, Script};
pub use referee::{Referee, judge};
pub use table::{Player, PlayerId, Presence, Purpose, Table, VariantInfo};
pub use threats::Threat;
pub use tracker::Tracker;
pub use variant::Variant;
