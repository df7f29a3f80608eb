//! Other programs' files and notations, read and written through the program.

mod books;
mod exports;
mod pictures;
mod psq;
mod sgf;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::Sandbox;

/// The variant, the players, the moves, the winners and the reason of each game of a file.
#[track_caller]
fn games_of(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    let lines = sandbox.run(&format!("export {arguments} --to jsonl")).succeeds().json_lines();
    let game = |game: &Value| {
        let heading = lines.iter().find(|line| line["id"] == game["variant"])?;
        let moves: Vec<_> = game["moves"].as_array()?.iter().filter_map(Value::as_str).collect();
        let name = &heading["recipe"]["name"];
        Some(json!([name, game["players"], moves.join(" "), game["winners"], game["reason"]]))
    };
    lines.iter().filter_map(game).collect()
}

/// The same text, as different programs and editors save it.
fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n\t"),
        format!("\u{feff}{}", text.trim_end()),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16]).collect()
}
