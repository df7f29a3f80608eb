//! SGF, for `GM[4]`: gomoku and renju.

mod main_lines;

use std::collections::BTreeMap;

use noughts_core::text::{printable, quoted};
use noughts_core::{Conclusion, Error, Reason};
use noughts_sdk::{Seat, Seats};
use sgf_parse::unknown_game::Prop;
use sgf_parse::{Color, GameTree, SgfNode};

use self::main_lines::{MainLine, MainLines};
use super::transcript::{Numbered, Read, Stone, Transcript, damage, recorded};
use crate::rule::Rule;

const COORDS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const COLOURS: [char; 2] = ['B', 'W'];
const USUAL_SIZE: usize = 15;
/// The properties that decide what the game was. Others may be as wrong as they like.
const NEEDED: [&str; 10] = ["B", "W", "AB", "AW", "AE", "SZ", "RU", "RE", "PB", "PW"];

/// With `has_rules`, the user has said what the games are, so they need not.
pub(super) fn read(
    lines: impl Iterator<Item = Numbered>,
    has_rules: bool,
) -> impl Iterator<Item = Read<Transcript>> {
    MainLines::new(lines).map(move |main| read_game(&main?, has_rules))
}

fn parse(text: &str, line: u64, has_rules: bool) -> Read<SgfNode<Prop>> {
    match sgf_parse::parse(text).map(|mut games| games.pop()) {
        Ok(Some(GameTree::Unknown(root))) if root.get_property("GM") == Some(&Prop::GM(4)) => {
            Ok(root)
        }
        Ok(Some(GameTree::GoGame(root))) if root.get_property("GM").is_none() => match has_rules {
            true => parse(&text.replacen(';', ";GM[4]", 1), line, false),
            false => {
                damage(line, "with no `GM[4]` this is a game of Go; if it is not, give `--rules`")
            }
        },
        Ok(_) => damage(line, "this is another game than five in a row, which is `GM[4]`"),
        Err(error) => damage(
            line,
            format!("this game is not valid SGF ({})", error.to_string().to_lowercase()),
        ),
    }
}

fn read_game(main: &MainLine, has_rules: bool) -> Read<Transcript> {
    let first_line = main.lines[0];
    let root = parse(&main.text, first_line, has_rules)?;
    let mut game = Transcript::new(first_line, [USUAL_SIZE; 2]);
    match root.get_property("SZ") {
        Some(&Prop::SZ((columns, rows))) => game.size = [columns.into(), rows.into()],
        Some(_) => {}
        None => game.warnings.push((
            first_line,
            format!("it has no `SZ`, so the board is taken to be {USUAL_SIZE}x{USUAL_SIZE}"),
        )),
    }
    let mut set_up = BTreeMap::new();
    // Until the end, seat 0 is Black.
    for (node, &line) in root.main_variation().zip(&main.lines) {
        for property in node.properties() {
            let seat = usize::from(matches!(property, Prop::W(_) | Prop::AW(_) | Prop::PW(_)));
            let stone = |at| Stone { line, at, seat: Some(seat) };
            match property {
                Prop::B(point) | Prop::W(point) => {
                    game.moves.push(stone(read_point(point, game.size, line)?))
                }
                Prop::AB(_) | Prop::AW(_) | Prop::AE(_) if !game.moves.is_empty() => {
                    return damage(line, "stones are added or removed in the middle of the game");
                }
                Prop::AB(points) | Prop::AW(points) | Prop::AE(points) => {
                    let mut points: Vec<_> = points.iter().collect();
                    points.sort();
                    for points in points {
                        for at in read_rectangle(points, game.size, line)? {
                            set_up.insert(
                                at,
                                Some(stone(at)).filter(|_| !matches!(property, Prop::AE(_))),
                            );
                        }
                    }
                }
                Prop::PB(name) | Prop::PW(name) => {
                    game.name(seat, &name.text.replace('\n', " "), line)
                }
                Prop::RE(result) => {
                    game.result = read_result(&result.text, line)?.map(|it| (line, it))
                }
                Prop::RU(rule) => read_rule(&mut game, rule.text.trim(), has_rules, line)?,
                Prop::Invalid(name, _) if NEEDED.contains(&name.as_str()) => {
                    return damage(line, format!("{} is not valid", quoted(&property.to_string())));
                }
                _ => {}
            }
        }
    }
    game.set_up = set_up.into_values().flatten().collect();
    let is_whites_turn = root.get_property("PL") == Some(&Prop::PL(Color::White));
    if white_starts(&game, is_whites_turn) {
        exchange_seats(&mut game);
    }
    Ok(game)
}

fn read_rule(game: &mut Transcript, text: &str, has_rules: bool, line: u64) -> Read<()> {
    match text.parse().map_or_else(|_| Rule::hinted_by(text), Rule::numbered) {
        Some(rule) => (game.rule, game.is_rule_stated) = (rule, true),
        None if has_rules || text.is_empty() => {}
        None => {
            return damage(
                line,
                format!(
                    "the rule {} is not known; give `--rules` one of {}",
                    quoted(text),
                    Rule::VARIANTS
                ),
            );
        }
    }
    Ok(())
}

fn read_point(text: &str, size: [usize; 2], line: u64) -> Read<[usize; 2]> {
    // Capitals come after `z`, so on a smaller board they can only stand for small letters.
    let coord = |c: u8, length: usize| {
        COORDS.find(char::from(if length > 26 { c } else { c.to_ascii_lowercase() }))
    };
    match text.trim().as_bytes() {
        b"tt" | b"" if size.iter().all(|&length| length < 20) || text.trim().is_empty() => {
            damage(line, "a player passes here, which no rules of ours allow")
        }
        &[x, y] if let (Some(column), Some(row)) = (coord(x, size[0]), coord(y, size[1])) => {
            Ok([column, row])
        }
        _ => damage(
            line,
            format!("{} is not a point; write two letters, such as `hh`", quoted(text)),
        ),
    }
}

/// One point, or two opposite corners.
fn read_rectangle(
    text: &str,
    size: [usize; 2],
    line: u64,
) -> Read<impl Iterator<Item = [usize; 2]>> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    let ([x1, y1], [x2, y2]) = (read_point(first, size, line)?, read_point(last, size, line)?);
    Ok((x1.min(x2)..=x1.max(x2)).flat_map(move |x| (y1.min(y2)..=y1.max(y2)).map(move |y| [x, y])))
}

fn read_result(text: &str, line: u64) -> Read<Option<Conclusion>> {
    let result = text.trim().to_uppercase();
    let (winner, how): (Seat, _) =
        match result.split_once('+').map(|(who, how)| (who.trim(), how.trim())) {
            Some(("B", how)) => (0, how),
            Some(("W", how)) => (1, how),
            _ if result == "1-0" => (0, ""),
            _ if result == "0-1" => (1, ""),
            _ if ["0", "DRAW", "JIGO", "1/2-1/2"].contains(&&*result) => {
                return Ok(Some(recorded(None)));
            }
            _ if ["", "*", "?", "VOID"].contains(&&*result) => return Ok(None),
            _ => {
                return damage(
                    line,
                    format!("{} is not a result; write `B+`, `W+`, `0` or `?`", quoted(text)),
                );
            }
        };
    let reason = match how {
        "R" | "RESIGN" => Reason::Resigned { seat: 1 - winner },
        "T" | "TIME" => Reason::Time { seat: 1 - winner },
        "F" | "FORFEIT" => {
            Reason::Forfeit { seat: 1 - winner, detail: "the file gives no reason".into() }
        }
        _ => Reason::Recorded,
    };
    Ok(Some(Conclusion::new(Seats::only(winner), reason)))
}

/// `is_whites_turn` is what the file says of the set-up position.
fn white_starts(game: &Transcript, is_whites_turn: bool) -> bool {
    let white = game.set_up.iter().filter(|stone| stone.seat == Some(1)).count();
    match (2 * white).cmp(&game.set_up.len()) {
        std::cmp::Ordering::Equal => {
            game.moves.first().map_or(is_whites_turn, |stone| stone.seat == Some(1))
        }
        order => order.is_gt(),
    }
}

fn exchange_seats(game: &mut Transcript) {
    game.players.reverse();
    let seats = game.set_up.iter_mut().chain(&mut game.moves).filter_map(|it| it.seat.as_mut());
    seats.for_each(|seat| *seat ^= 1);
    if let Some((_, Conclusion { winners, reason, .. })) = &mut game.result {
        *winners = winners.iter().next().map_or(Seats::NOBODY, |seat| Seats::only(seat ^ 1));
        if let Reason::Resigned { seat } | Reason::Time { seat } | Reason::Forfeit { seat, .. } =
            reason
        {
            *seat ^= 1;
        }
    }
}

pub(super) fn write(game: &Transcript) -> noughts_core::Result<String> {
    let [columns, rows] = game.size;
    if columns.max(rows) > COORDS.len() {
        return Err(Error::bad_input(format!(
            "SGF has no board past {0}x{0}, and this is {columns}x{rows}; use `--to psq` or `--to jsonl`",
            COORDS.len()
        )));
    }
    let size = if columns == rows { columns.to_string() } else { format!("{columns}:{rows}") };
    let [black, white] = game.players.each_ref().map(|name| (&*printable(name)).into());
    let (black, white, rule) = (Prop::PB(black), Prop::PW(white), game.rule.number);
    let result = game.result.as_ref().map_or("?".to_owned(), |(_, result)| write_result(result));
    let mut text = format!("(;FF[4]GM[4]CA[UTF-8]SZ[{size}]RU[{rule}]{black}{white}RE[{result}]");
    for &Stone { at: [x, y], seat, .. } in &game.moves {
        text += &format!(";{}[{}{}]", COLOURS[seat.unwrap_or(0)], &COORDS[x..=x], &COORDS[y..=y]);
    }
    Ok(text + ")\n")
}

fn write_result(result: &Conclusion) -> String {
    let how = match &result.reason {
        Reason::Resigned { .. } => "R",
        Reason::Time { .. } => "T",
        Reason::Forfeit { .. } | Reason::Abandoned { .. } => "F",
        _ => "",
    };
    result.winners.iter().next().map_or("0".to_owned(), |seat| format!("{}+{how}", COLOURS[seat]))
}
