//! Positions and events as the JSON that `--ui json` and outside programs use. Seats count from 1.

use serde_json::{Map, Value, json};

use crate::{Conclusion, Event, Frame, Notation, Reason};

/// The board, the turn, the legal moves and the outcome.
pub fn position(notation: &Notation, frame: &Frame) -> Value {
    let marked =
        frame.view.cells.iter().enumerate().filter_map(|(cell, view)| Some((cell, view.mark?)));
    let named =
        |(cell, mark): (_, usize)| (notation.cell_name(cell), json!(notation.marks()[mark]));
    let outcome = frame.conclusion.as_ref().map(|ended| {
        let mut outcome = conclusion(ended);
        let line = frame.winning_cells().map(|cell| notation.cell_name(cell));
        outcome.insert("line".into(), line.collect());
        outcome
    });
    let mut object = json!({
        "size": notation.shape().sizes(),
        "marks": marked.map(named).collect::<Map<_, _>>(),
        "turn": frame.turn.map(|seat| seat + 1),
        "legal": frame.legal.iter().map(|legal| notation.name(&legal.parts)).collect::<Value>(),
        "outcome": outcome,
    });
    for (key, cells) in [("forbidden", &frame.forbidden), ("vanishing", &frame.vanishing)] {
        if !cells.is_empty() {
            object[key] = cells.iter().map(|&cell| notation.cell_name(cell)).collect();
        }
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

/// The event of a turn in this position.
pub fn turn(notation: &Notation, frame: &Frame) -> Value {
    let seat = frame.turn.map(|seat| seat + 1);
    json!({"event": "turn", "seat": seat, "position": position(notation, frame)})
}

/// `None` for an event that other programs are not told of.
pub fn event(notation: &Notation, event: &Event) -> Option<Value> {
    Some(match event {
        Event::Started(table) => json!({
            "event": "started",
            "variant": table.variant.name,
            "players": table.names(),
            "moves": table.opening.iter().map(|played| played.name.as_str()).collect::<Value>(),
        }),
        Event::Turn(now) => turn(notation, &now.frame),
        Event::Moved { played, .. } => {
            json!({"event": "moved", "seat": played.seat + 1, "move": played.name})
        }
        Event::Rejected { reason, .. } => json!({"event": "rejected", "reason": reason}),
        Event::Undone { count } => json!({"event": "undone", "count": count}),
        Event::Ended { conclusion: ended, frame } => {
            let mut fields = Map::from_iter([("event".into(), "ended".into())]);
            fields.extend(conclusion(ended));
            fields.insert("position".into(), position(notation, frame));
            fields.into()
        }
        Event::HandedOver(_) | Event::Paused { .. } | Event::Stopped { .. } => return None,
    })
}
