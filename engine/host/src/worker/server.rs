//! The worker's side.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use noughts_core::{Bot, BotObserver, Error, Result, Variant};
use noughts_lua::{BotEnv, Helper, Helpers};
use noughts_sdk::{Fault, Game, Move, Position, Report};

use super::protocol::{BotOrder, Code, Reply, Request};
use crate::player::SupervisedBot;
use crate::{BotSpec, Catalogue, Limits, Stock};

static PARENT: OnceLock<Mutex<File>> = OnceLock::new();

/// Answers the parent's requests on standard input and output, until it goes.
pub fn serve(stock: &Stock) -> std::io::Result<()> {
    let (requests, replies) = noughts_platform::pipes::claim_standard_streams()?;
    PARENT.get_or_init(|| Mutex::new(replies));
    noughts_lua::on_stalled_rules(|message| {
        send(&Reply::Failed(Error::rules(message.to_owned())));
        std::process::exit(1)
    });
    let mut session = None;
    for line in BufReader::new(requests).lines() {
        let reply = answer(stock, &mut session, serde_json::from_str(&line?)?);
        send(&reply.unwrap_or_else(Reply::Failed));
    }
    Ok(())
}

fn send(reply: &Reply) {
    let (Some(parent), Ok(line)) = (PARENT.get(), serde_json::to_string(reply)) else { return };
    if parent
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .write_all((line + "\n").as_bytes())
        .is_err()
    {
        std::process::exit(0);
    }
}

fn answer(
    stock: &Stock,
    session: &mut Option<Session>,
    request: Request<BotOrder>,
) -> Result<Reply> {
    match (request, session) {
        (Request::Variant { recipe, library }, session) => {
            let rules_failure = |error: Error| Error::rules(error.message);
            // With no home, a script's helpers can only be the built-in bots.
            let catalogue =
                Catalogue::new(stock.clone(), None, library.as_slice()).map_err(rules_failure)?;
            let variant = catalogue.rebuild(&recipe).map_err(rules_failure)?;
            *session = Some(Session {
                position: Position::start(&variant.game)?,
                catalogue: Arc::new(catalogue),
                variant,
                bot: None,
            });
            Ok(Reply::Ready)
        }
        (Request::Begin { bot, seed }, Some(session)) => {
            session.begin(bot, seed).map(|()| Reply::Ready)
        }
        (Request::Choose { keep, moves }, Some(session)) => session.choose(keep, &moves),
        (_, None) => Err(Error::rules("the worker was given no variant".to_owned())),
    }
}

struct Session {
    catalogue: Arc<Catalogue>,
    variant: Variant,
    position: Position,
    bot: Option<SupervisedBot>,
}

impl Session {
    fn begin(&mut self, order: BotOrder, seed: u64) -> Result<()> {
        self.bot = None;
        let plugin = match &order.code {
            Code::Library(path) => {
                self.catalogue.load_library(path).map_err(|error| Error::bot(error.message))?
            }
            Code::Script(script) => {
                let helpers = order.helpers.then(|| self.catalogue.lua_helpers());
                let print = Arc::new(|text: &str| send(&Reply::Print(text.to_owned())));
                noughts_lua::bot(
                    script,
                    BotEnv { notation: self.variant.notation.clone(), seed, helpers, print },
                )?
            }
        };
        let options = BotSpec::check_options(plugin.manifest(), &order.options)
            .map_err(|error| Error::bad_input(error.message))?;
        let thinker = plugin.create_thinker(&self.variant.game, &options)?;
        self.bot =
            Some(SupervisedBot { thinker, budget: order.budget, seed, timing: order.timing });
        Ok(())
    }

    fn choose(&mut self, keep: usize, moves: &[Move]) -> Result<Reply> {
        let position = &mut self.position;
        let mut to_play = moves.to_vec();
        if keep < position.history().len() {
            to_play.splice(..0, position.history()[..keep].iter().copied());
            *position = Position::start(&self.variant.game)?;
        }
        to_play.into_iter().try_for_each(|mv| position.play(mv).map(|()| position.commit()))?;
        let bot = self
            .bot
            .as_mut()
            .ok_or_else(|| Error::rules("the worker was given no bot".to_owned()))?;
        let answer = bot.choose(position, &Parent { last_report: Mutex::new(Instant::now()) })?;
        Ok(Reply::Chosen {
            mv: answer.mv,
            report: answer.report,
            seconds: answer.time.as_secs_f64(),
        })
    }
}

impl Catalogue {
    /// The stock library and the built-in bots, as a script may use them.
    pub fn lua_helpers(self: &Arc<Self>) -> Helpers {
        let catalogue = Arc::clone(self);
        Helpers {
            library: Arc::clone(self.lua_library()),
            bot: Arc::new(move |text, game| catalogue.helper(text, game)),
        }
    }

    fn helper(&self, text: &str, game: &Game) -> noughts_sdk::Result<Helper> {
        let fault = |error: Error| Fault::failed(error.message);
        let (bot, plugin) = self.built_in_bot(text).map_err(fault)?;
        let Limits { seconds, nodes, .. } = bot.limits(Limits::default());
        Ok(Helper {
            thinker: plugin
                .create_thinker(game, &bot.checked_options(plugin.manifest()).map_err(fault)?)?,
            nodes,
            seconds,
        })
    }
}

struct Parent {
    last_report: Mutex<Instant>,
}

impl BotObserver for Parent {
    fn report(&self, report: Report) {
        let mut last = self.last_report.lock().unwrap_or_else(PoisonError::into_inner);
        if last.elapsed() >= Duration::from_millis(50) {
            *last = Instant::now();
            send(&Reply::Progress(report));
        }
    }

    fn print(&self, text: &str) {
        send(&Reply::Print(text.to_owned()));
    }
}
