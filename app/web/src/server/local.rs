//! What only the page of a local game can ask for and is told: hints, reviews, and the next game.

use noughts_core::review::{Judgement, Review};
use noughts_core::{Command, Next, Notice, Publisher, Tracker, json};
use serde_json::{Value, json};

use super::Choices;

/// Says whether it was one of these commands.
pub(super) fn obey(object: &Value, choices: &Choices, game: &Tracker, bus: &Publisher) -> bool {
    let known = |list: &[(String, String)], key: &str| {
        list.iter().map(|(name, _)| name).find(|&name| object[key] == **name).cloned()
    };
    let leave = |next| {
        bus.notice(Notice::Leaving(next));
        bus.command(Command::Quit);
    };
    match object["command"].as_str() {
        Some("hint") if game.human_turn().is_some() => bus.notice(Notice::HintWanted),
        Some("goto") => bus.command(Command::GoTo(object["count"].as_u64().unwrap_or(0) as usize)),
        Some("review") => leave(Next::Review),
        Some("play-on") => leave(Next::PlayOn),
        Some("new") => {
            match known(&choices.variants, "variant").zip(known(&choices.opponents, "opponent")) {
                Some((variant, opponent)) => leave(Next::Game { variant, opponent }),
                None => bus.command(Command::Unreadable(
                    "choose an installed variant and opponent".into(),
                )),
            }
        }
        _ => return false,
    }
    true
}

pub(super) fn notice(game: &Tracker, notice: &Notice) -> Option<Value> {
    let name = |mv| {
        let legal = game.turn.as_ref()?.frame.legal.iter().find(|legal| Some(legal.mv) == mv)?;
        Some(game.table.as_ref()?.variant.notation.name(&legal.parts))
    };
    Some(match notice {
        Notice::Info(text) | Notice::Failed(text) => json!({"event": "notice", "text": text}),
        Notice::Hint { turn, mv, .. } if game.is_now(*turn) => {
            json!({"event": "hint", "move": name(Some(*mv))})
        }
        Notice::Analysis { turn, found: Ok(analysis) } if game.is_now(*turn) => {
            let judged =
                analysis.moves.iter().filter(|it| it.proof.is_some() || it.estimate.is_some());
            let moves = judged.map(|it| json!({"move": name(it.mv), "value": json::value(it.proof), "guess": it.estimate}));
            json!({"event": "analysis", "value": json::value(analysis.position.proof), "moves": moves.collect::<Value>()})
        }
        Notice::Outlook { turn, outlook } if game.is_now(*turn) => {
            json!({"event": "outlook", "line": outlook.line, "length": outlook.length})
        }
        Notice::Review(review) => whole(review),
        _ => return None,
    })
}

fn whole(review: &Review) -> Value {
    let point = |position: &Judgement| json!({"score": position.score_for(0), "proved": position.proof.is_some()});
    let moves = (0..review.moves.len()).map(|ply| json::judged_move(review, ply));
    let points: Value = review.positions.iter().map(point).collect();
    json!({"event": "review", "moves": moves.collect::<Value>(), "points": points, "done": review.is_done})
}
