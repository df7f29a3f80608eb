//! Plays a Lua bot against a stock bot, and prints the game: `cargo run --example embed`.

use noughts::{Engine, Event, Listener, Publisher, Tracker};

const SCRIPT: &str = "
return {
  choose = function(game)
    local moves = game:moves()
    return game:winning_moves()[1] or moves[math.random(#moves)]
  end,
}";

#[derive(Default)]
struct Printer(Tracker);

impl Listener for Printer {
    fn event(&mut self, event: &Event, _: &Publisher) {
        self.0.follow(event);
        let Some(table) = &self.0.table else { return };
        match event {
            Event::Started(_) => println!("{}", table.variant.title),
            Event::Moved { played, .. } => {
                println!(
                    "{}. {} plays {}",
                    self.0.moves.len(),
                    table.title(played.seat),
                    played.name
                )
            }
            Event::Ended { conclusion, .. } => match conclusion.winners.iter().next() {
                Some(seat) => println!("{} wins.", table.title(seat)),
                None => println!("A draw."),
            },
            _ => {}
        }
    }
}

pub fn main() -> noughts::Result<()> {
    let engine = Engine::new();
    let players =
        engine.new_match(engine.variant("connect4")?).lua_bot("mine", SCRIPT).bot("hard")?;
    players.nodes(2000).seed(1).listener(Printer::default()).play_once()?;
    Ok(())
}
