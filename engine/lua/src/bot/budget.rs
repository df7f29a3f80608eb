//! The time and nodes that a bot has left, and its reports on its search.

use noughts_core::Budget;
use noughts_sdk::Move;

use super::copy::GameCopy;
use super::host::Call;
use super::moves;
use crate::vm::{Answer, Read};

pub(super) fn time_left(call: &Call) -> Answer {
    GameCopy::of(call)?;
    let left = call.search().map(|search| search.time_left().max(0.0));
    call.give(left.unwrap_or(Budget::LOADING.as_secs_f64()))
}

pub(super) fn clock(call: &Call) -> Answer {
    GameCopy::of(call)?;
    let Some(time) = call.host.time_left() else { return call.give_lua(mlua::Nil) };
    let seat = match call.arg(2) {
        seat if seat.is_nil() => call.host.env.seat,
        seat => seat.ordinal("a seat", time.clocks.len())?,
    };
    call.give(time.clocks[seat])?;
    call.give(time.increment)
}

pub(super) fn nodes_left(call: &Call) -> Answer {
    GameCopy::of(call)?;
    match call.host.nodes_left(call.search()) {
        Some(nodes) => call.give(i64::try_from(nodes).unwrap_or(i64::MAX)),
        None => call.give(f64::INFINITY),
    }
}

pub(super) fn out_of_budget(call: &Call) -> Answer {
    GameCopy::of(call)?;
    let (host, search) = (&call.host, call.search());
    call.give(search.is_none() || host.nodes_left(search) == Some(0) || host.time_is_up(search))
}

pub(super) fn report(call: &Call) -> Answer {
    GameCopy::of(call)?;
    let (mut report, known) = (call.host.turn.borrow().report, &["score", "depth", "best"]);
    for (field, value) in call.arg(2).fields("a report", "{ score = 0.5, depth = 4 }", known)? {
        match (field, value.as_light_userdata()) {
            ("score", _) => {
                let score = value.number().filter(|score| !score.is_nan());
                let score = score.ok_or_else(|| value.wrong("a report's `score` is a number"))?;
                report.score = Some(score.clamp(-1e15, 1e15));
            }
            ("depth", _) => {
                report.depth = Some(value.whole("a report's `depth` is a whole number")?)
            }
            (_, Some(mv)) => report.best = Some(mv.0.addr() as Move),
            _ => return Err(format!("a report's `best` is {}", moves::not_a_move(call, &value))),
        }
    }
    call.host.turn.borrow_mut().report = report;
    call.search().inspect(|search| search.report(report));
    Ok(())
}
