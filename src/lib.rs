//! An engine for tic-tac-toe and its relatives, in up to six dimensions, with the stock variants
//! and bots built in. The `noughts` program is its first user.
//!
//! ```toml
//! [dependencies]
//! noughts = { path = "../noughts", default-features = false }
//! ```
//!
//! Without its default features it needs no terminal, database, argument parser or network. It
//! never prints, and never exits the process. It logs through `tracing`.
//!
//! # A first game
//!
//! An [`Engine`] loads a [`Variant`]. A [`MatchBuilder`] seats the players and adds your
//! [`Listener`]s, which hear every [`Event`].
//!
//! ```
//! use noughts::{Engine, Event};
//!
//! let engine = Engine::new();
//! let mut moves = Vec::new();
//! let result = engine
//!     .new_match(engine.variant("3x3")?)
//!     .lua_bot("first", "return { choose = function(game) return game:moves()[1] end }")
//!     .bot("minimax")?
//!     .on_event(|event, _| {
//!         if let Event::Moved { played, .. } = event {
//!             moves.push(played.name.clone());
//!         }
//!     })
//!     .play_once()?;
//!
//! assert_eq!(moves[0], "0,0");
//! assert!(result.is_some_and(|result| result.winners.contains(1))); // Seats count from 0.
//! # Ok::<(), noughts::Error>(())
//! ```
//!
//! Seats, cells and marks count from 0.
//!
//! # Isolating bots
//!
//! By default every bot runs on a thread of your process. A Lua bot has no files, commands or
//! native code, and is stopped when it passes its time or memory. But a script that is stuck
//! inside one call of Lua's string library cannot be stopped, and a native plugin can crash you.
//!
//! For bots that you do not trust, call [`EngineBuilder::isolate_bots`] first in `main`. Lua bots
//! and loaded libraries then play in worker processes, where a hang or a crash costs the bot one
//! game. A worker is your own program, started again; nothing else ever starts it.
//!
//! ```no_run
//! fn main() -> noughts::Result<()> {
//!     // In a worker, this serves the main process and then gives `None`.
//!     let Some(builder) = noughts::Engine::builder().isolate_bots() else { return Ok(()) };
//!     let engine = builder.build()?;
//!     engine.new_match(engine.variant("4d")?).bot("theirs.lua")?.bot("hard")?.play_once()?;
//!     Ok(())
//! }
//! ```
//!
//! Rules always run in your process. Lua is interrupted with the signal `SIGURG`, so leave that
//! one to the engine.
//!
//! # Humans
//!
//! A human's moves are [`Command`]s, sent through a [`Publisher`]: the one that a listener is
//! given, or [`MatchBuilder::publisher`] from another thread. Each command has a [`Sender`], and
//! the match refuses what that sender may not do. To give someone control of one player alone, give
//! them [`Publisher::on_behalf_of`] that player.
//!
//! ```
//! use noughts::{Command, Engine, Event, Sender};
//!
//! let engine = Engine::new();
//! let game = engine.new_match(engine.variant("connect4")?).human("Ada").bot("random")?;
//! let ada = game.publisher().on_behalf_of(Sender::Player(0));
//! let result = game
//!     .on_event(move |event, _| match event {
//!         Event::Turn(turn) if turn.seat == 0 => ada.command(Command::Move("4".into())),
//!         Event::Rejected { .. } => ada.command(Command::Resign),
//!         _ => {}
//!     })
//!     .play_once()?;
//! assert!(result.is_some());
//! # Ok::<(), noughts::Error>(())
//! ```
//!
//! # Your own rules and strategies
//!
//! Rules can be [TOML](Engine::toml_variant) or [Lua](Engine::lua_variant). Rules and strategies in
//! Rust implement the traits of [`sdk`], and are added by [`EngineBuilder::plugin`].
//!
//! # Errors
//!
//! Every [`Error`] has an [`ErrorKind`], which says whose fault it is. A bot that fails in a game
//! forfeits, which is a [`Conclusion`] and no error.
#![deny(missing_docs)]

mod engine;
mod match_builder;
mod stock;

pub use engine::{Engine, EngineBuilder};
pub use match_builder::MatchBuilder;
#[doc(inline)]
pub use noughts_core::{
    Answer, Command, Conclusion, Error, ErrorKind, Event, Frame, Legal, Listener, Notation, Notice,
    Offer, OfferKind, Played, Player, PlayerId, Presence, Publisher, Reason, Result, Sender, Style,
    Table, Threat, TimeControl, Timings, Tracker, Turn, TurnId, Variant, VariantInfo,
};
pub use noughts_sdk as sdk;
