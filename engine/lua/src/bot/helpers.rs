//! Native code that a script may use: playouts and the built-in bots. `--no-helpers` turns it off.

use std::collections::btree_map::Entry;
use std::sync::atomic::{AtomicU64, Ordering};

use noughts_core::text;
use noughts_sdk::{FaultKind, Report, Search, Supervisor};

use super::Helpers;
use super::copy::GameCopy;
use super::host::{BotHost, Call};
use crate::board::HasBoard;
use crate::vm::{Answer, LuaMove, Read};

/// Each may hold a search table, outside the script's own memory.
const MAX_HELPERS: usize = 4;

fn helpers<'a>(call: &'a Call) -> Answer<&'a Helpers> {
    let refused = || format!("`game:{}` is not allowed under `--no-helpers`", call.name);
    call.host.env.helpers.as_ref().ok_or_else(refused)
}

pub(super) fn allowed(call: &Call) -> Answer {
    GameCopy::of(call)?;
    call.give(call.host.env.helpers.is_some())
}

pub(super) fn playouts(call: &Call) -> Answer {
    let (host, board, count) = (&call.host, BotHost::board(call)?, call.arg(2));
    helpers(call)?;
    let wanted = count.integer().filter(|&count| count > 0);
    let wanted = wanted.ok_or_else(|| count.wrong("the number of playouts is 1 or more"))?;
    let seat = board.seat(call.arg(3));
    let seat = seat.map_err(|why| format!("`game:playouts` takes a count and a seat: {why}"))?;
    let mut game = GameCopy::of(call)?;
    let (mut rng, mut total, mut played) = (host.rng.borrow_mut(), 0, 0);
    let has_time = || !host.time_is_up(call.search());
    while played < wanted && (played % 16 != 15 || has_time()) {
        let Some(winners) = host.check_rules(game.position.playout(&mut rng, has_time))? else {
            break;
        };
        total += i64::from(winners.score(seat));
        played += 1;
    }
    call.push(total as f64 / played.max(1) as f64);
    call.give(played)
}

/// Gives a built-in bot a part of the script's own time.
struct HelperSupervisor<'a> {
    script: &'a dyn Supervisor,
    /// Seconds of the script's time that the built-in bot may not use.
    unavailable: f64,
    nodes: AtomicU64,
}

impl Supervisor for HelperSupervisor<'_> {
    fn time_left(&self) -> f64 {
        (self.script.time_left() - self.unavailable).max(0.0)
    }

    fn report(&self, report: Report) {
        self.nodes.fetch_max(report.nodes, Ordering::Relaxed);
    }
}

pub(super) fn ask(call: &Call) -> Answer {
    let (host, game, given) = (&call.host, GameCopy::of(call)?, call.arg(2));
    let make = &helpers(call)?.bot;
    let player =
        given.text().ok_or_else(|| given.wrong("`game:ask` takes a bot, such as \"mcts\""))?;
    let search = call.search().ok_or("`game:ask` works only inside `choose`")?;
    game.turn().ok_or("`game:ask` has no move to give: the game is over")?;
    let failed = |fault: noughts_sdk::Fault| match fault.kind() {
        FaultKind::Rules => host.rules_failed(fault),
        _ => format!("asking {} failed: {fault}", text::quoted(&player)),
    };
    let mut kept = host.helpers.borrow_mut();
    if kept.len() == MAX_HELPERS && !kept.contains_key(&*player) {
        kept.pop_first();
    }
    let helper = match kept.entry(player.clone()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(make(&player, game.position.game()).map_err(failed)?),
    };
    let left = search.time_left().min(f64::MAX);
    let unavailable = helper.seconds.map_or(0.0, |seconds| (left - seconds).max(0.0));
    let supervisor =
        HelperSupervisor { script: search.supervisor, unavailable, nodes: AtomicU64::new(0) };
    let nodes = [helper.nodes, host.nodes_left(Some(search))].into_iter().flatten().min();
    let seed = host.rng.borrow_mut().next_u64();
    let part =
        Search { seed, nodes: nodes.map(|nodes| nodes.max(1)), supervisor: &supervisor, ..*search };
    let mv = helper.thinker.choose(&game.position, &part).map_err(failed)?;
    host.turn.borrow_mut().report.nodes += supervisor.nodes.into_inner();
    call.give(LuaMove(mv))
}
