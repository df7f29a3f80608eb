//! The time and nodes that a bot has left, and its reports on its search.

use noughts_core::Budget;
use noughts_sdk::Report;

use super::copy::GameCopy;
use super::game::Call;
use super::moves;
use crate::declaration;
use crate::vm::{Answer, Value};

pub(super) fn time_left(call: &Call) -> Answer {
    GameCopy::of(call)?;
    call.give(
        call.search().map_or(Budget::LOADING.as_secs_f64(), |search| search.time_left().max(0.0)),
    )
}

pub(super) fn nodes_left(call: &Call) -> Answer {
    GameCopy::of(call)?;
    match call.host().nodes_left(call.search()) {
        Some(nodes) => call.give(i64::try_from(nodes).unwrap_or(i64::MAX)),
        None => call.give(f64::INFINITY),
    }
}

pub(super) fn out_of_budget(call: &Call) -> Answer {
    GameCopy::of(call)?;
    let (host, search) = (call.host(), call.search());
    call.give(search.is_none() || host.nodes_left(search) == Some(0) || host.time_is_up(search))
}

pub(super) fn report(call: &Call) -> Answer {
    GameCopy::of(call)?;
    let host = call.host();
    let mut report = Report { nodes: host.nodes.get(), ..host.report.get() };
    let given = declaration::table("a report", call.arg(2), "{ score = 0.5, depth = 4 }")?;
    declaration::fields("a report", given, &["score", "depth", "best"], |field, value| {
        let wrong = |kind| format!("a report's `{field}` is {kind}, not {value}");
        match (field, value) {
            ("score", _) => {
                let score = value.number().filter(|score| !score.is_nan());
                report.score = Some(score.ok_or_else(|| wrong("a number"))?.clamp(-1e15, 1e15));
            }
            ("depth", _) => {
                let depth = value.integer().and_then(|depth| u32::try_from(depth).ok());
                report.depth = Some(depth.ok_or_else(|| wrong("a whole number"))?);
            }
            (_, Value::Move(mv)) => report.best = Some(mv),
            _ => return Err(format!("a report's `best` is {}", moves::not_a_move(host, value))),
        }
        Ok(())
    })?;
    host.report.set(report);
    call.search().inspect(|search| search.report(report));
    Ok(())
}
