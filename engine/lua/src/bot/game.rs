//! The methods of a bot's `game`.

use mlua::Nil;
use noughts_core::{Error, ErrorKind, text, threats};
use noughts_sdk::{CellView, Fault, FaultKind, Move};

use super::copy::GameCopy;
use super::host::{BotHost, Call};
use super::{budget, helpers, memory, moves};
use crate::board::HasBoard;
use crate::vm::{Answer, List, LuaMove, Native, Ordinal, Read};

pub(super) const METHODS: &[Native<BotHost>] = &[
    Native("ask", helpers::ask),
    Native("copy", |call| call.give_object(GameCopy::of(call)?.duplicate(call).into())),
    Native("helpers_allowed", helpers::allowed),
    Native("history", |call| call.give(move_list(GameCopy::of(call)?.position.history()))),
    Native("key", |call| call.give(GameCopy::of(call)?.position.key())),
    Native("learning", |call| GameCopy::of(call).and_then(|_| call.give(call.host.env.learning))),
    Native("memory", memory::give_memory),
    Native("move_at", move_at),
    Native("moves", legal_moves),
    Native("name", |call| GameCopy::of(call).and_then(|_| moves::give_name(call, 2))),
    Native("nodes_left", budget::nodes_left),
    Native("out_of_budget", budget::out_of_budget),
    Native("over", |call| call.give(GameCopy::of(call)?.turn().is_none())),
    Native("parse", parse),
    Native("play", play),
    Native("playouts", helpers::playouts),
    Native("report", budget::report),
    Native("score", score),
    Native("seat", |call| GameCopy::of(call).and_then(|_| call.give(Ordinal(call.host.env.seat)))),
    Native("time_left", budget::time_left),
    Native("clock", budget::clock),
    Native("turn", |call| call.give(GameCopy::of(call)?.turn().map(Ordinal))),
    Native("undo", undo),
    Native("variable", super::variable::get),
    Native("winning_moves", winning_moves),
];

fn move_list(moves: &[Move]) -> List<impl Iterator<Item = LuaMove>> {
    List(moves.iter().copied().map(LuaMove))
}

fn legal_moves(call: &Call) -> Answer {
    call.give(move_list(call.host.check_rules(GameCopy::of(call)?.legal())?))
}

fn play(call: &Call) -> Answer {
    let (host, mut game) = (&call.host, GameCopy::of(call)?);
    let mv = moves::given(call, 2)?;
    if !host.check_rules(game.play(mv))? {
        return Err(format!("`game:play` was given {}", moves::illegal(host, &game.position, mv)?));
    }
    host.turn.borrow_mut().report.nodes += 1;
    Ok(())
}

fn undo(call: &Call) -> Answer {
    let undone = GameCopy::of(call)?.undo();
    undone.map(drop).ok_or_else(|| {
        "`game:undo()` has no move to undo: it undoes only the moves that this script played on this turn".into()
    })
}

fn score(call: &Call) -> Answer {
    let winners = GameCopy::of(call)?.winners();
    let seat = call.arg(2);
    if seat.is_nil() {
        return Err("`game:score(seat)` needs a seat; `game:turn()` is nil at the end, so save its value before the move".into());
    }
    let seat = BotHost::board(call)?.seat(seat)?;
    let winners = winners.ok_or("there is no score before the end; check `game:over()` first")?;
    call.give(i64::from(winners.score(seat)))
}

fn parse(call: &Call) -> Answer {
    let (host, game, given) = (&call.host, GameCopy::of(call)?, call.arg(2));
    let name = given.text().ok_or_else(|| given.wrong("`game:parse` takes a move's name"))?;
    match host.env.notation.parse(&game.position, &name) {
        Ok(mv) => call.give(LuaMove(mv)),
        Err(Error { kind: ErrorKind::Rules, message, .. }) => {
            Err(host.rules_failed(Fault::new(FaultKind::Rules, message)))
        }
        Err(Error { message: why, .. }) => {
            let reason = format!("`game:parse` found {} illegal: {why}", text::quoted(&name));
            host.turn.borrow_mut().last_nil_reason = Some(reason);
            call.give_lua((Nil, why))
        }
    }
}

fn move_at(call: &Call) -> Answer {
    let cell = BotHost::board(call)?.cell_argument(call)?;
    let (host, mut game) = (&call.host, GameCopy::of(call)?);
    for &mv in host.check_rules(game.legal())? {
        if host.check_rules(host.position()?.describe(mv))?.to == Some(cell) {
            return call.give(LuaMove(mv));
        }
    }
    let name = host.env.notation.cell_name(cell);
    let reason = format!("`game:move_at` found no legal move to {name}");
    host.turn.borrow_mut().last_nil_reason = Some(reason);
    call.give(None::<LuaMove>)
}

/// The moves that win at once, for any seat.
fn winning_moves(call: &Call) -> Answer {
    let (board, seat) = (BotHost::board(call)?, call.arg(2));
    let asked = (!seat.is_nil()).then(|| board.seat(seat)).transpose()?;
    let mut game = GameCopy::of(call)?;
    let Some(mover) = game.turn() else { return call.give(move_list(&[])) };
    let go_on = || !call.host.time_is_up(call.search());
    let wins = threats::winning_moves(&mut game.position, asked.unwrap_or(mover), &go_on);
    call.give(move_list(&call.host.check_rules(wins)?))
}

/// Each board as rows of marks, for `print(game)`.
pub(super) fn show(call: &Call) -> Answer {
    let (rules, mut game) = (call.host.position()?.game(), GameCopy::of(call)?);
    let (columns, rows) = rules.shape().board();
    let width = rules.marks().iter().map(|mark| mark.chars().count()).max().unwrap_or(1);
    let symbol = |cell: &CellView| {
        let empty = if cell.blocked { "#" } else { "." };
        format!("{:>width$}", cell.mark.map_or(empty, |mark| rules.marks()[mark].as_str()))
    };
    let row = |cells: &[CellView]| cells.iter().map(symbol).collect::<Vec<_>>().join(" ");
    let board = |cells: &[CellView]| cells.chunks(columns).map(row).collect::<Vec<_>>().join("\n");
    let cells = &call.host.check_rules(game.view())?.cells;
    call.give(cells.chunks(columns * rows).map(board).collect::<Vec<_>>().join("\n\n").as_str())
}
