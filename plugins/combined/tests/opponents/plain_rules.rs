//! Rules with no extensions, where positions repeat, a seat may move twice and games are cut short.

use noughts_sdk::{
    Blueprint, Game, Info, Manifest, Move, MoveSink, Options, Plugin, Result, Rng, Rules, Seats,
    Shape, Standing, State, View,
};

use crate::support::{Bot, after, best_worth, create, worth};

/// A token walks a random graph. Each place belongs to a seat, or ends the game.
#[derive(Clone)]
struct Maze {
    places: Vec<(Standing, [Move; 2])>,
}

impl Rules for Maze {
    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()> {
        self.places[usize::from(state[0])].1.into_iter().for_each(|exit| moves.push(exit));
        Ok(())
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        state[0] = mv as u8;
        Ok(())
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(self.places[usize::from(state[0])].0)
    }

    fn view(&mut self, _: &State, _: &mut View) -> Result<()> {
        Ok(())
    }
}

fn maze(seed: u64, repeats: bool) -> Game {
    const PLACES: usize = 12;
    let mut rng = Rng(seed);
    let mut place = |at: usize| {
        let standing = match at < PLACES - 3 {
            true => Standing::Turn(rng.below(2)),
            false => Standing::Over(Seats((PLACES - 1 - at) as u64)),
        };
        let lowest = if repeats { 0 } else { (at + 1).min(PLACES - 2) };
        let (first, choices) = (rng.below(PLACES - lowest), PLACES - lowest);
        let second = (first + 1 + rng.below(choices - 1)) % choices;
        (standing, [first, second].map(|exit| (lowest + exit) as Move))
    };
    let maze = Maze { places: (0..PLACES).map(&mut place).collect() };
    let rules = Plugin::rules(Manifest::new("maze", ""), move |_| {
        let info = Info { repeats, ..Info::new(Shape::new(&[PLACES])?, 2, 1, "") };
        Ok(Blueprint::new(info, maze.clone()))
    });
    create(&rules, 2, &Options::default(), Some(2 + rng.below(if repeats { 11 } else { 4 })))
}

#[test]
fn searches_agree_with_brute_force_along_random_games() {
    for seed in 0..400 {
        let (game, mut rng) = (maze(seed, seed % 2 == 0), Rng(seed));
        let (mut position, mut bots) = (after(&game, &[]), Bot::searchers(&game, 200_000));
        while position.turn().is_some() {
            let best = best_worth(&mut position);
            let chosen: Vec<_> = bots.iter_mut().map(|bot| bot.choose(&position, seed)).collect();
            assert_eq!(worth(&mut position, chosen[0]), best, "minimax in maze {seed}");
            for (bot, mv) in bots.iter().zip(chosen) {
                let result = worth(&mut position, mv).signum();
                assert_eq!(result, best.signum(), "{} in maze {seed}", bot.name);
            }
            position.play(position.moves().unwrap()[rng.below(2)]).unwrap();
        }
    }
}
