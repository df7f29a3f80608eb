//! Positions and events as the JSON that `--ui json` and outside programs use. Seats count from 1.

mod commands;
mod reader;

pub use commands::{command, read_command};
use noughts_sdk::{Cell, CellView, Mark, Proof};
pub use reader::EventReader;
use serde_json::{Map, Value, json};

use crate::review::{Flaw, Review};
use crate::{Conclusion, Event, Frame, Notation, Player, Presence, Reason};

/// The board, the turn, the legal moves and the outcome.
pub fn position(notation: &Notation, frame: &Frame) -> Value {
    let views = || frame.view.cells.iter().enumerate();
    let by_cell = |mark_of: fn(&CellView) -> Option<Mark>| -> Map<_, _> {
        let named = |(cell, view)| {
            mark_of(view).map(|mark| (notation.cell_name(cell), json!(notation.marks()[mark])))
        };
        views().filter_map(named).collect()
    };
    let cells_that = |holds: fn(&CellView) -> bool| -> Vec<Cell> {
        views().filter(|(_, view)| holds(view)).map(|(cell, _)| cell).collect()
    };
    let outcome = frame.conclusion.as_ref().map(|ended| {
        let mut outcome = conclusion(ended);
        let line = frame.winning_cells().map(|cell| notation.cell_name(cell));
        outcome.insert("line".into(), line.collect());
        outcome
    });
    let mut object = json!({
        "size": notation.shape().sizes(),
        "marks": by_cell(|view| view.mark),
        "turn": frame.turn.map(|seat| seat + 1),
        "legal": frame.legal.iter().map(|legal| notation.name(&legal.parts)).collect::<Value>(),
        "outcome": outcome,
    });
    for (key, cells) in [
        ("blocked", &cells_that(|view| view.blocked)),
        ("closed", &cells_that(|view| view.closed)),
        ("forbidden", &frame.forbidden),
        ("vanishing", &frame.vanishing),
    ] {
        if !cells.is_empty() {
            object[key] = cells.iter().map(|&cell| notation.cell_name(cell)).collect();
        }
    }
    if let Some(claims) = Some(by_cell(|view| view.claim)).filter(|claims| !claims.is_empty()) {
        object["claims"] = claims.into();
    }
    if !frame.view.status.is_empty() {
        object["status"] = json!(frame.view.status);
    }
    object
}

/// `winners` and `reason`, with `seat` and `detail` where a player gave up the game.
pub fn conclusion(conclusion: &Conclusion) -> Map<String, Value> {
    let (reason, loser) = conclusion.reason.fields();
    let mut fields = Map::new();
    let winners: Vec<_> = conclusion.winners.iter().map(|seat| seat + 1).collect();
    fields
        .insert("winners".into(), json!((conclusion.reason != Reason::Unknown).then_some(winners)));
    fields.insert("reason".into(), reason.into());
    if let Some((seat, detail)) = loser {
        fields.extend([("seat".into(), json!(seat + 1)), ("detail".into(), json!(detail))]);
    }
    fields
}

/// A proved value, for the mover.
pub fn value(proof: Option<Proof>) -> &'static str {
    match proof {
        Some(Proof::Win) => "win",
        Some(Proof::Draw) => "draw",
        Some(Proof::Loss) => "loss",
        None => "unknown",
    }
}

/// One move of a review, from 0.
pub fn judged_move(review: &Review, ply: usize) -> Value {
    let (played, flaw, outlook) =
        (&review.moves[ply], review.flaw(ply), &review.positions[ply].outlook);
    let (proofs, scores, is_mistake) =
        (review.proofs(ply), review.scores(ply), flaw == Some(Flaw::Mistake));
    let mut object = json!({
        "move": played.name,
        "seat": played.seat + 1,
        "before": value(proofs[0]),
        "after": value(proofs[1]),
        "mistake": is_mistake,
        "better": review.preferred(ply).filter(|_| is_mistake),
    });
    if is_mistake {
        (object["line"], object["length"]) = (json!(outlook.line), json!(outlook.length));
    } else if proofs.contains(&None) {
        let [before, after] = [0, 1].map(|at| scores[at].filter(|_| proofs[at].is_none()));
        let better = review.preferred(ply).filter(|_| flaw.is_some());
        object["guess"] =
            json!({"before": before, "after": after, "doubtful": flaw.is_some(), "better": better});
    }
    object
}

/// The event of a turn in this position.
pub fn turn(notation: &Notation, frame: &Frame) -> Value {
    let seat = frame.turn.map(|seat| seat + 1);
    with_clocks(
        json!({"event": "turn", "seat": seat, "position": position(notation, frame)}),
        frame,
    )
}

fn with_clocks(mut object: Value, frame: &Frame) -> Value {
    if !frame.clocks.is_empty() {
        object["clocks"] = json!(frame.clocks);
    }
    object
}

/// The players, by seat.
pub fn seats(players: &[Player]) -> Value {
    let seat = |player: &Player| {
        let presence = if player.is_remote() { player.presence } else { Presence::Here };
        json!({"player": player.id + 1, "name": player.name, "bot": !player.is_human, "symbol": player.symbol, "presence": presence})
    };
    players.iter().map(seat).collect()
}

/// As [`event`], for those that can come before there is a game, or that need no notation.
pub fn plain_event(event: &Event) -> Option<Value> {
    Some(match event {
        Event::Moved { played, .. } => {
            json!({"event": "moved", "seat": played.seat + 1, "move": played.name})
        }
        Event::Rejected { reason, .. } => json!({"event": "rejected", "reason": reason}),
        Event::Undone { count } => json!({"event": "undone", "count": count}),
        Event::Seated { players } => json!({"event": "seats", "seats": seats(players)}),
        Event::Offered(offer) => {
            let waiting: Value = offer.waiting.iter().map(|seat| seat + 1).collect();
            json!({"event": "offered", "offer": offer.kind, "seat": offer.seat + 1, "waiting": waiting})
        }
        Event::Declined { seat } => json!({"event": "declined", "seat": seat + 1}),
        Event::Joined { seat } => json!({"event": "joined", "seat": seat.map(|seat| seat + 1)}),
        Event::Offline => json!({"event": "offline"}),
        _ => return None,
    })
}

/// `None` for an event that other programs are not told of.
pub fn event(notation: &Notation, event: &Event) -> Option<Value> {
    Some(match event {
        Event::Started(table) => {
            let mut object = json!({
                "event": "started",
                "variant": table.variant.name,
                "players": table.names(),
                "moves": table.opening.iter().map(|played| played.name.as_str()).collect::<Value>(),
            });
            table.clock.inspect(|clock| object["clock"] = json!(clock));
            object
        }
        Event::Turn(now) => turn(notation, &now.frame),
        Event::Ended { conclusion: ended, frame } => {
            let mut fields = Map::from_iter([("event".into(), "ended".into())]);
            fields.extend(conclusion(ended));
            fields.insert("position".into(), position(notation, frame));
            with_clocks(fields.into(), frame)
        }
        _ => return plain_event(event),
    })
}

/// As [`event`], with all that a client needs to draw a game whose rules it does not have.
pub fn network_event(notation: &Notation, event: &Event) -> Option<Value> {
    let mut object = self::event(notation, event)?;
    match event {
        Event::Started(table) => {
            object["movers"] = table.opening.iter().map(|played| played.seat + 1).collect();
            (object["seats"], object["game"]) = (seats(&table.players), json!(table.variant));
        }
        Event::Turn(now) => object["id"] = now.id.into(),
        _ => {}
    }
    Some(object)
}
