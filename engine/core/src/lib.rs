//! The bus, the match and notation. It does no I/O, and knows no game.

mod bot;
mod bot_adapter;
mod bus;
mod clock;
pub mod conformance;
mod deprecated;
pub mod encoding;
mod error;
mod frame;
pub mod json;
mod message;
mod notation;
pub mod record;
mod referee;
pub mod seeds;
mod table;
pub mod text;
mod tracker;
mod variant;

pub use bot::{
    Answer, Bot, BotFactory, BotObserver, Budget, NoObserver, Reload, Seating, check_legal,
};
pub use bot_adapter::{BotAdapter, SEARCH_STACK};
pub use bus::{Bus, Listener, Publisher};
pub use clock::Timings;
#[doc(hidden)]
pub use deprecated::*;
pub use error::{Error, ErrorKind, Result};
pub use frame::{Conclusion, Frame, Legal, Played, Reason};
pub use message::{Command, Event, Notice, Turn, TurnId};
pub use notation::{Notation, Style};
pub use referee::{Match, MatchSetup};
pub use table::{Player, PlayerId, Table};
pub use tracker::Tracker;
pub use variant::{OptionValue, Recipe, RulesSource, Script, Variant};
