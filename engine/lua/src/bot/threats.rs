//! The moves that win at once, for any seat.

use noughts_core::threats;

use super::copy::GameCopy;
use super::game::{Call, move_list};
use super::host::BotHost;
use crate::board::HasBoard;
use crate::vm::Answer;

pub(super) fn winning_moves(call: &Call) -> Answer {
    let (host, board) = (call.host(), BotHost::board(call)?);
    let asked = Some(call.arg(2)).filter(|seat| !seat.is_nil()).map(|seat| board.seat(seat));
    let (asked, position) = (asked.transpose()?, &mut GameCopy::of(call)?.position);
    let Some(mover) = position.turn() else { return call.give(move_list(&[])) };
    let go_on = || !host.time_is_up(call.search());
    let wins = threats::winning_moves(position, asked.unwrap_or(mover), &go_on);
    call.give(move_list(&host.check_rules(wins)?))
}
