use noughts_sdk::{Manifest, Move, Plugin, Position, Result, Rng, Search, Strategy};

/// One seat's player for one game. Its fields last from move to move.
struct Player;

impl Strategy for Player {
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        let (me, moves, mut meter) =
            (position.turn().unwrap_or(0), position.moves()?, search.meter());
        for &mv in moves.iter().take_while(|_| meter.take_node()) {
            position.play(mv)?;
            if position.outcome().is_some_and(|outcome| outcome.winners.contains(me)) {
                return Ok(mv);
            }
            position.undo();
        }
        Ok(moves[Rng(search.seed).below(moves.len())])
    }
}

fn plugin() -> Plugin {
    let about = "Wins at once if it can, and otherwise moves at random.";
    Plugin::strategy(Manifest::new("sample", about), |_| Ok(Player))
}

noughts_sdk::export!(plugin);
