//! Piskvork's `.psq`: a heading, a move on each line, two names, a code, and the result.

use noughts_core::text::{printable, quoted};
use noughts_sdk::MAX_CELLS;

use super::transcript::{Numbered, Read, Stone, Transcript, damage, recorded};
use crate::rule::Rule;

/// Piskvork names an engine by its file.
const ENGINE_EXTENSIONS: [&str; 2] = [".zip", ".exe"];
/// The names, the code and the result.
const MAX_CLOSING_LINES: usize = 4;

pub(super) fn read(lines: impl Iterator<Item = Numbered>) -> Read<Transcript> {
    // Old editors end a file with Ctrl-Z.
    let trimmed =
        |(line, text): (u64, String)| (line, text.trim_end_matches('\x1a').trim().to_owned());
    let mut lines = lines
        .map(|read| read.map(trimmed))
        .filter(|read| !matches!(read, Ok((_, text)) if text.is_empty()));
    let (line, heading) = lines.next().transpose()?.unwrap_or((1, String::new()));
    let Some((size, second_starts)) = read_heading(&heading) else {
        let why =
            "a psq file begins with a line such as `Piskvorky 15x15, 11:11, 0`, and this does not";
        return damage(line, why);
    };
    let (mut game, mut closing) = (Transcript::new(line, size), Vec::new());
    let mut untimed_lines = Vec::new();
    for read in lines {
        let (line, text) = read?;
        match numbers(&text).as_deref() {
            Some(&[x, y, ref time @ ..]) if time.len() < 2 && closing.is_empty() => {
                untimed_lines.extend(time.is_empty().then_some(line));
                let coord = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
                let (Some(column), Some(row)) = (coord(x), coord(y)) else {
                    return damage(
                        line,
                        format!("{x},{y} is off the board, whose cells count from 1"),
                    );
                };
                if game.moves.len() == MAX_CELLS {
                    return damage(
                        line,
                        format!("the game is past the limit of {MAX_CELLS} moves"),
                    );
                }
                game.moves.push(Stone { line, at: [column, row], seat: None });
            }
            _ if text.to_lowercase().starts_with("piskvorky ") && read_heading(&text).is_some() => {
                return damage(line, "a second game begins here; a psq file holds only one");
            }
            _ if closing.len() == MAX_CLOSING_LINES => return not_a_move(&closing[0]),
            _ => closing.push((line, text)),
        }
    }
    if let ([line], [_, .., last], []) = (&untimed_lines[..], &game.moves[..], &closing[..])
        && *line == last.line
    {
        let why =
            "only the last move has no time, so the file may be cut short in the middle of it";
        game.warnings.push((*line, why.to_owned()));
    }
    read_closing(&mut game, &closing, second_starts).map(|()| game)
}

/// The size, and whether the second name moved first.
fn read_heading(text: &str) -> Option<([usize; 2], bool)> {
    let mut fields = text.split(',').map(str::trim);
    let size = fields.next()?.trim_start_matches(|c: char| !c.is_ascii_digit());
    let (columns, rows) = size.split_once(['x', 'X'])?;
    Some(([columns.trim().parse().ok()?, rows.trim().parse().ok()?], fields.nth(1) == Some("1")))
}

fn numbers(text: &str) -> Option<Vec<i64>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

/// Whether it begins as a move, a code or a result does, or is a move with the wrong punctuation.
fn starts_with_number(text: &str) -> bool {
    let start = text.split(',').next().unwrap_or_default();
    start.contains(|c: char| c.is_ascii_digit())
        && start.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || "+-.;".contains(c))
}

fn not_a_move<T>((line, text): &(u64, String)) -> Read<T> {
    damage(*line, format!("{} is not a move; write x,y,milliseconds", quoted(text)))
}

fn read_closing(game: &mut Transcript, lines: &[(u64, String)], second_starts: bool) -> Read<()> {
    let (names, rest) = lines
        .split_at(lines.iter().take(2).take_while(|(_, text)| !starts_with_number(text)).count());
    let has_code =
        rest.first().is_some_and(|(_, text)| numbers(text).is_some_and(|it| it.len() == 1));
    match &rest[usize::from(has_code)..] {
        [] => {}
        [(line, text)] if has_code || names.len() == 2 => {
            let (result, tournament) = text.split_once(',').unwrap_or_default();
            let winner = match result.trim() {
                "0" => None,
                "1" => Some(0),
                "2" => Some(1),
                _ => {
                    return damage(
                        *line,
                        format!(
                            "{} is not a result; write 0, 1 or 2, a comma, and the tournament",
                            quoted(text)
                        ),
                    );
                }
            };
            game.result = Some((*line, recorded(winner)));
            game.rule = Rule::hinted_by(tournament).unwrap_or(game.rule);
        }
        _ => return not_a_move(&lines[0]),
    }
    if let [(line, name)] = names {
        let why = format!("it has one name, {}, and does not say which side that is", quoted(name));
        game.warnings.push((*line, why));
        return Ok(());
    }
    for (place, (line, name)) in names.iter().enumerate() {
        let stem = name.len().checked_sub(4).and_then(|end| name.split_at_checked(end));
        let stem = stem.filter(|(_, end)| ENGINE_EXTENSIONS.contains(&&*end.to_lowercase()));
        game.name(place ^ usize::from(second_starts), stem.map_or(name, |(stem, _)| stem), *line);
    }
    Ok(())
}

pub(super) fn write(game: &Transcript) -> String {
    let [columns, rows] = game.size;
    let mut lines = vec![format!("Piskvorky {columns}x{rows}, 11:11, 0")];
    lines
        .extend(game.moves.iter().map(|Stone { at: [x, y], .. }| format!("{},{},0", x + 1, y + 1)));
    lines.extend(game.players.iter().map(|name| {
        // Any reader would take such a name for a move, or skip it.
        let is_misleading = starts_with_number(name) || name.trim().is_empty();
        format!("{}{}", if is_misleading { "'" } else { "" }, printable(name))
    }));
    lines.push("-1".to_owned());
    lines.extend(game.result.iter().map(|(_, result)| {
        let winner = result.winners.iter().next().map_or(0, |seat| seat + 1);
        format!("{winner},{}", game.rule.word)
    }));
    lines.join("\r\n") + "\r\n"
}
