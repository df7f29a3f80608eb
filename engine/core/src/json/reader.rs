//! Turns a host's JSON back into events. Nothing in it is trusted: every seat, cell and mark is
//! checked against the game, and every text is made printable.

use std::sync::Arc;

use noughts_sdk::{Cell, CellView, Lines, MAX_MARKS, MAX_SEATS, Mark, Move, Seat, Seats, View};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text::printable;
use crate::{
    Conclusion, Event, Frame, Legal, Offer, Played, Player, Presence, Reason, Sender, Table, Turn,
    VariantInfo,
};

const MAX_TEXT_BYTES: usize = 4000;
/// As `max_moves`.
const MAX_MOVES: usize = 1_000_000;
const MAX_SECONDS: f64 = 1e12;

/// Why a line cannot be used.
type Read<T> = Result<T, String>;

/// Follows one client's lines.
#[derive(Default)]
pub struct EventReader {
    /// This client's own.
    seat: Option<Seat>,
    table: Option<Arc<Table>>,
    moves: usize,
    /// Those that came with the last `started`.
    pub lines: Option<Lines>,
}

impl EventReader {
    /// `None` for an event that this release does not know.
    pub fn read(&mut self, mut line: Value) -> Read<Option<Event>> {
        make_printable(&mut line);
        Ok(Some(match text(&line["event"])? {
            "joined" => {
                self.table = None;
                self.seat = (!line["seat"].is_null())
                    .then(|| seat(&line["seat"], MAX_SEATS))
                    .transpose()?;
                Event::Joined { seat: self.seat }
            }
            "seats" => Event::Seated { players: self.players(&line["seats"])?.into() },
            "started" => Event::Started(self.start(&line)?),
            "turn" => {
                let frame = self.frame(&line, None)?;
                let (id, seat) = (parse(&line["id"])?, self.seat_in(&line["seat"])?);
                Event::Turn(Arc::new(Turn { id, seat, frame: Frame { turn: Some(seat), ..frame } }))
            }
            "moved" if self.moves < MAX_MOVES => {
                self.moves += 1;
                Event::Moved {
                    played: played(self.table()?, &line["seat"], &line["move"])?,
                    answer: None,
                }
            }
            "moved" => return Err("the game is too long".into()),
            "undone" => {
                let count = parse::<usize>(&line["count"])?.min(self.moves);
                self.moves -= count;
                Event::Undone { count }
            }
            "ended" => {
                let conclusion = self.conclusion(&line)?;
                Event::Ended {
                    frame: Arc::new(self.frame(&line, Some(conclusion.clone()))?),
                    conclusion,
                }
            }
            "offered" => Event::Offered(Offer {
                kind: parse(&line["offer"])?,
                seat: self.seat_in(&line["seat"])?,
                waiting: each(&line["waiting"], |seat| self.seat_in(seat))?,
            }),
            "declined" => Event::Declined { seat: self.seat_in(&line["seat"])? },
            "rejected" => {
                Event::Rejected { sender: Sender::Host, reason: text(&line["reason"])?.into() }
            }
            _ => return Ok(None),
        }))
    }

    fn table(&self) -> Read<&Table> {
        self.table.as_deref().ok_or_else(|| "no game has started".into())
    }

    fn seat_in(&self, number: &Value) -> Read<Seat> {
        seat(number, self.table()?.players.len())
    }

    fn players(&self, list: &Value) -> Read<Vec<Player>> {
        let count = list.as_array().map_or(0, Vec::len);
        if !(1..=MAX_SEATS).contains(&count)
            || self.table.as_ref().is_some_and(|it| it.players.len() != count)
        {
            return Err(format!("it has {count} seats"));
        }
        let mut players = each(list, |one| {
            let id = seat(&one["player"], count)?;
            let presence = match parse(&one["presence"])? {
                Presence::Local => Presence::Here,
                told => told,
            };
            let player = Player::new(id, text(&one["name"])?, one["bot"] != true);
            Ok(Player {
                presence,
                symbol: one["symbol"].as_str().map(mark_name).transpose()?,
                ..player
            })
        })?;
        if let Some(own) = self.seat.and_then(|seat| players.get_mut(seat)) {
            own.presence = Presence::Local;
        }
        Ok(players)
    }

    fn start(&mut self, line: &Value) -> Read<Arc<Table>> {
        self.table = None;
        let (variant, players): (VariantInfo, _) =
            (parse(&line["game"])?, self.players(&line["seats"])?);
        let marks = variant.notation.marks();
        marks.iter().try_for_each(|mark| mark_name(mark).map(drop))?;
        if !(if variant.seats_own_marks { players.len() } else { 1 }..=MAX_MARKS)
            .contains(&marks.len())
        {
            return Err(format!("it has {} marks", marks.len()));
        }
        let cells = |line: &Value| each(line, |name| cell(&variant, name));
        let lines: Vec<_> = each(&line["lines"], cells)?;
        self.lines = Some(lines.into_iter().filter(|line| !line.is_empty()).collect());
        let clock = parse(&line["clock"])?;
        let mut table = Table { clock, is_hosted: true, ..Table::of(variant, players) };
        let (movers, moves) = (each(&line["movers"], Ok)?, each(&line["moves"], Ok)?);
        let opening = movers.into_iter().zip(moves).map(|(seat, name)| played(&table, seat, name));
        table.opening = opening.collect::<Read<_>>()?;
        self.moves = table.opening.len();
        Ok(Arc::clone(self.table.insert(Arc::new(table))))
    }

    fn frame(&self, line: &Value, conclusion: Option<Conclusion>) -> Read<Frame> {
        let (Table { variant, players, .. }, position) = (self.table()?, &line["position"]);
        let listed = |list: &Value| each(list, |name| cell(variant, name));
        let mut cells = vec![CellView::default(); variant.notation.shape().cells()];
        for (at, mark) in marks_by_cell(variant, &position["marks"])? {
            cells[at].mark = Some(mark);
        }
        for (at, mark) in marks_by_cell(variant, &position["claims"])? {
            cells[at].claim = Some(mark);
        }
        listed(&position["blocked"])?.into_iter().for_each(|at| cells[at].blocked = true);
        listed(&position["closed"])?.into_iter().for_each(|at| cells[at].closed = true);
        listed(&position["outcome"]["line"])?.into_iter().for_each(|at| cells[at].winning = true);
        let moves = each(&position["legal"], |name| variant.notation.parts(text(name)?))?;
        let seconds = |time: &Value| parse(time).map(|time: f64| time.clamp(0.0, MAX_SECONDS));
        let clocks = each(&line["clocks"], seconds)?;
        if ![0, players.len()].contains(&clocks.len()) {
            return Err(format!("it has {} clocks", clocks.len()));
        }
        Ok(Frame {
            view: View { cells, status: position["status"].as_str().unwrap_or_default().into() },
            turn: None,
            legal: (0..).zip(moves).map(|(mv, parts)| Legal { mv, parts }).collect(),
            conclusion,
            forbidden: listed(&position["forbidden"])?,
            vanishing: listed(&position["vanishing"])?,
            clocks,
        })
    }

    fn conclusion(&self, line: &Value) -> Read<Conclusion> {
        let winners = each(&line["winners"], |seat| self.seat_in(seat))?;
        let loser = (!line["seat"].is_null()).then(|| self.seat_in(&line["seat"])).transpose()?;
        let reason = Reason::named(text(&line["reason"])?, loser, line["detail"].as_str());
        Ok(Conclusion::new(
            Seats(winners.iter().fold(0, |all, &seat| all | Seats::only(seat).0)),
            reason,
        ))
    }
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => {
            *text = printable(&text[..text.floor_char_boundary(MAX_TEXT_BYTES)]).into_owned()
        }
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}

fn parse<T: DeserializeOwned>(value: &Value) -> Read<T> {
    T::deserialize(value).map_err(|error| error.to_string())
}

fn text(value: &Value) -> Read<&str> {
    value.as_str().ok_or_else(|| "a text is missing".into())
}

/// A list that is left out is empty.
fn each<'a, T>(list: &'a Value, read: impl FnMut(&'a Value) -> Read<T>) -> Read<Vec<T>> {
    list.as_array().into_iter().flatten().map(read).collect()
}

fn seat(number: &Value, seats: usize) -> Read<Seat> {
    let seat = parse::<usize>(number)?.checked_sub(1).filter(|&seat| seat < seats);
    seat.ok_or_else(|| format!("there is no seat {number}"))
}

fn cell(variant: &VariantInfo, name: &Value) -> Read<Cell> {
    variant.notation.parse_cell(text(name)?).map_err(|error| error.message)
}

fn mark_name(name: &str) -> Read<String> {
    let is_short = (1..=8).contains(&name.chars().count());
    is_short.then(|| name.to_owned()).ok_or_else(|| "a mark is not 1 to 8 characters".into())
}

fn marks_by_cell(variant: &VariantInfo, object: &Value) -> Read<Vec<(Cell, Mark)>> {
    let read = |(name, mark): (&String, &Value)| {
        let mark = variant.notation.marks().iter().position(|known| mark == known);
        Ok((cell(variant, &name.as_str().into())?, mark.ok_or("a mark is not the game's")?))
    };
    object.as_object().into_iter().flatten().map(read).collect()
}

/// A client has no rules, so its moves have no real numbers.
fn played(table: &Table, mover: &Value, name: &Value) -> Read<Played> {
    let (seat, notation) = (seat(mover, table.players.len())?, &table.variant.notation);
    let parts = notation.parts(text(name)?)?;
    Ok(Played { seat, mv: Move::MAX, name: notation.name(&parts), parts, clock: None })
}
