//! Positions and events as the JSON that other programs read. Seats count from 1 here.

use serde_json::{Map, Value, json};

use crate::{Conclusion, Event, Frame, Variant};

pub fn position(variant: &Variant, frame: &Frame) -> Value {
    let Variant { game, notation, .. } = variant;
    let marked =
        frame.view.cells.iter().enumerate().filter_map(|(cell, view)| Some((cell, view.mark?)));
    let marks: Map<_, _> =
        marked.map(|(cell, mark)| (notation.cell_name(cell), json!(game.marks()[mark]))).collect();
    let outcome = frame.conclusion.as_ref().map(|ended| {
        let mut outcome = conclusion(ended);
        outcome.insert(
            "line".into(),
            frame.winning_cells().map(|cell| notation.cell_name(cell)).collect(),
        );
        outcome
    });
    json!({
        "size": game.shape().sizes(),
        "marks": marks,
        "turn": frame.turn.map(|seat| seat + 1),
        "legal": frame.legal.iter().map(|legal| notation.name(&legal.parts)).collect::<Value>(),
        "outcome": outcome,
    })
}

/// `winners` and `reason`, with `seat` and `detail` where a player gave up the game.
pub fn conclusion(conclusion: &Conclusion) -> Map<String, Value> {
    let (reason, loser) = conclusion.reason.fields();
    let mut fields = Map::new();
    fields.insert("winners".into(), conclusion.winners.iter().map(|seat| seat + 1).collect());
    fields.insert("reason".into(), reason.into());
    if let Some((seat, detail)) = loser {
        fields.extend([("seat".into(), json!(seat + 1)), ("detail".into(), json!(detail))]);
    }
    fields
}

/// `None` for an event that other programs are not told of.
pub fn event(variant: &Variant, event: &Event) -> Option<Value> {
    Some(match event {
        Event::Started(table) => json!({
            "event": "started",
            "variant": variant.recipe.name,
            "players": table.players.iter().map(|player| player.name.as_str()).collect::<Value>(),
            "moves": table.opening.iter().map(|played| played.name.as_str()).collect::<Value>(),
        }),
        Event::Turn(turn) => {
            json!({"event": "turn", "seat": turn.seat + 1, "position": position(variant, &turn.frame)})
        }
        Event::Moved { played, .. } => {
            json!({"event": "moved", "seat": played.seat + 1, "move": played.name})
        }
        Event::Rejected { reason } => json!({"event": "rejected", "reason": reason}),
        Event::Undone { count } => json!({"event": "undone", "count": count}),
        Event::Ended { conclusion: ended, frame } => {
            let mut fields = Map::from_iter([("event".into(), "ended".into())]);
            fields.extend(conclusion(ended));
            fields.insert("position".into(), position(variant, frame));
            fields.into()
        }
        Event::Paused { .. } | Event::Stopped { .. } => return None,
    })
}
