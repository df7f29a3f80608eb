//! The methods that the two benchmark bots call, written with mlua's safe API alone. They skip the
//! checks of the real ones, so they show the least that the safe API would cost.

use mlua::{Function, HookTriggers, LightUserData, Lua, Table, UserData, UserDataMethods, VmState};
use noughts_sdk::{Move, Position};

struct Game(Position, Vec<Move>);

impl UserData for Game {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("turn", |_, game, ()| Ok(game.0.turn().map(|seat| seat + 1)));
        methods.add_method("out_of_budget", |_, _, ()| Ok(false));
        methods.add_method("report", |_, _, ()| Ok(()));
        methods.add_method("move_at", |_, _, ()| Ok(()));
        methods.add_method("score", |_, game, seat: usize| {
            Ok(game.0.outcome().map(|outcome| outcome.winners.score(seat - 1)))
        });
        methods.add_method_mut("moves", |lua, Game(position, moves), ()| {
            moves.clear();
            position.append_moves(moves).unwrap();
            let as_pointer = |&mv| LightUserData(std::ptr::without_provenance_mut(mv as usize));
            lua.create_sequence_from(moves.iter().map(as_pointer))
        });
        methods.add_method_mut("play", |_, game, mv: LightUserData| {
            game.0.play(mv.0.addr() as Move).map_err(mlua::Error::runtime)
        });
        methods.add_method_mut("undo", |_, game, ()| Ok(game.0.undo().is_some()));
    }
}

/// Each call of the result runs the bot's `choose` once.
pub fn search(bot: &str, position: &Position, with_hook: bool) -> impl FnMut() + use<> {
    let (lua, position) = (Lua::new(), position.clone());
    lua.set_memory_limit(256 << 20).unwrap();
    if with_hook {
        let rarely = HookTriggers::new().every_nth_instruction(1_000_000);
        lua.set_hook(rarely, |_, _| Ok(VmState::Continue)).unwrap();
    }
    let choose: Function = lua.load(bot).eval::<Table>().unwrap().get("choose").unwrap();
    move || {
        let game = lua.create_userdata(Game(position.clone(), Vec::new())).unwrap();
        choose.call::<()>(game).unwrap();
    }
}
