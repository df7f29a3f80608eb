//! The methods of a bot's `game`.

use std::cell::RefCell;

use noughts_sdk::{CellView, Move, Position};

use super::copy::GameCopy;
use super::host::BotHost;
use super::{budget, helpers, moves, threats};
use crate::board::HasBoard;
use crate::vm::{Answer, List, LuaMove, Native, Nil, Ordinal};

pub(super) type Call<'a> = crate::vm::Call<'a, BotHost>;

pub(super) static METHODS: &[Native<BotHost>] = &[
    Native("ask", helpers::ask),
    Native("copy", copy),
    Native("free", free),
    Native("helpers_allowed", helpers::allowed),
    Native("history", history),
    Native("key", |call| call.give(GameCopy::of(call)?.position.key())),
    Native("mark", mark),
    Native("move_at", move_at),
    Native("moves", legal_moves),
    Native("name", name),
    Native("nodes_left", budget::nodes_left),
    Native("out_of_budget", budget::out_of_budget),
    Native("over", |call| call.give(GameCopy::of(call)?.position.turn().is_none())),
    Native("owner", owner),
    Native("parse", parse),
    Native("play", play),
    Native("playouts", helpers::playouts),
    Native("report", budget::report),
    Native("score", score),
    Native("time_left", budget::time_left),
    Native("turn", |call| call.give(GameCopy::of(call)?.position.turn().map(Ordinal))),
    Native("undo", undo),
    Native("winning_moves", threats::winning_moves),
];

pub(super) fn move_list(moves: &[Move]) -> List<impl Iterator<Item = LuaMove>> {
    List(moves.iter().copied().map(LuaMove))
}

fn legal_moves(call: &Call) -> Answer {
    call.give(move_list(call.host().check_rules(GameCopy::of(call)?.legal())?))
}

fn play(call: &Call) -> Answer {
    let (host, mut game) = (call.host(), GameCopy::of(call)?);
    let mv = moves::given(call, 2)?;
    if !host.check_rules(game.play(mv))? {
        return Err(format!("`game:play` was given {}", illegal(host, &game.position, mv)?));
    }
    host.nodes.set(host.nodes.get() + 1);
    Ok(())
}

/// "the illegal move NAME: why".
#[cold]
pub(super) fn illegal(host: &BotHost, position: &Position, mv: Move) -> Result<String, String> {
    let (notation, parts) = (&host.env.notation, host.check_rules(position.describe(mv))?);
    let why = match position.turn() {
        Some(_) => host.check_rules(notation.why_illegal(position, &parts))?,
        None => "the game is over".to_owned(),
    };
    Ok(format!("the illegal move {}: {why}", notation.name(&parts)))
}

fn undo(call: &Call) -> Answer {
    let undone = GameCopy::of(call)?.undo();
    undone.map(drop).ok_or_else(|| {
        "`game:undo()` has no move to undo: it undoes only the moves that this script played on this turn".into()
    })
}

fn score(call: &Call) -> Answer {
    let outcome = GameCopy::of(call)?.position.outcome();
    let seat = call.arg(2);
    if seat.is_nil() {
        return Err("`game:score(seat)` needs a seat; `game:turn()` is nil at the end, so save its value before the move".into());
    }
    let seat = BotHost::board(call)?.seat(seat)?;
    let outcome = outcome.ok_or("there is no score before the end; check `game:over()` first")?;
    call.give(i64::from(outcome.winners.score(seat)))
}

fn name(call: &Call) -> Answer {
    GameCopy::of(call)?;
    call.give(moves::name(call.host(), moves::given(call, 2)?)?.as_str())
}

fn parse(call: &Call) -> Answer {
    let (host, game, given) = (call.host(), GameCopy::of(call)?, call.arg(2));
    let text =
        given.text().ok_or_else(|| format!("`game:parse` takes a move's name, not {given}"))?;
    match host.env.notation.parse(&game.position, &text) {
        Ok(mv) => call.give(LuaMove(mv)),
        Err(error) if error.kind == noughts_core::ErrorKind::Rules => host.check_rules(Err(
            noughts_sdk::Fault::new(noughts_sdk::FaultKind::Rules, error.message),
        )),
        Err(noughts_core::Error { message: why, .. }) => {
            let name = noughts_core::text::quoted(&text);
            host.last_nil_reason.replace(Some(format!("`game:parse` found {name} illegal: {why}")));
            call.push(Nil);
            call.give(why.as_str())
        }
    }
}

fn move_at(call: &Call) -> Answer {
    let cell = BotHost::board(call)?.cell_argument(call)?;
    let (host, mut game) = (call.host(), GameCopy::of(call)?);
    for &mv in host.check_rules(game.legal())? {
        if host.check_rules(host.position()?.describe(mv))?.to == Some(cell) {
            return call.give(LuaMove(mv));
        }
    }
    let name = host.env.notation.cell_name(cell);
    host.last_nil_reason.replace(Some(format!("`game:move_at` found no legal move to {name}")));
    call.give(Nil)
}

fn cell_view(call: &Call) -> Result<CellView, String> {
    let cell = BotHost::board(call)?.cell_argument(call)?;
    Ok(call.host().check_rules(GameCopy::of(call)?.view())?.cells[cell])
}

fn mark(call: &Call) -> Answer {
    let (mark, game) = (cell_view(call)?.mark, call.host().position()?.game());
    call.give(mark.map(|mark| game.marks()[mark].as_str()))
}

fn owner(call: &Call) -> Answer {
    let (mark, game) = (cell_view(call)?.mark, call.host().position()?.game());
    call.give(mark.filter(|&mark| game.seats_own_marks() && mark < game.seats()).map(Ordinal))
}

fn free(call: &Call) -> Answer {
    let cell = cell_view(call)?;
    call.give(cell.mark.is_none() && !cell.blocked && !cell.closed)
}

fn history(call: &Call) -> Answer {
    call.give(move_list(GameCopy::of(call)?.position.history()))
}

fn copy(call: &Call) -> Answer {
    let copy = GameCopy::of(call)?.duplicate(call);
    call.push_object(RefCell::new(copy));
    Ok(())
}

/// Each board as rows of marks, for `print(game)`.
pub(super) fn show(call: &Call) -> Answer {
    let (rules, mut game) = (call.host().position()?.game(), GameCopy::of(call)?);
    let (columns, rows) = rules.shape().board();
    let width = rules.marks().iter().map(|mark| mark.chars().count()).max().unwrap_or(1);
    let symbol = |cell: &CellView| {
        let empty = if cell.blocked { "#" } else { "." };
        format!("{:>width$}", cell.mark.map_or(empty, |mark| rules.marks()[mark].as_str()))
    };
    let row = |cells: &[CellView]| cells.iter().map(symbol).collect::<Vec<_>>().join(" ");
    let board = |cells: &[CellView]| cells.chunks(columns).map(row).collect::<Vec<_>>().join("\n");
    let cells = &call.host().check_rules(game.view())?.cells;
    call.give(cells.chunks(columns * rows).map(board).collect::<Vec<_>>().join("\n\n").as_str())
}
