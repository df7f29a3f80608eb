//! The bus and the match, on a game of their own: the engine needs no stock plugin.

use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts_core::{
    Answer, Bus, Command, Event, Listener, Match, MatchSetup, Notation, Player, Publisher, Reason,
    Recipe, RulesSource, Style, Variant,
};
use noughts_sdk::{
    Blueprint, Info, Manifest, Move, MoveSink, Options, Plugin, Report, Result, Rules, Shape,
    Standing, State, View,
};

/// Nobody can win: the seats take turns to point at one of two cells.
#[derive(Clone)]
struct Pointing;

impl Rules for Pointing {
    fn moves(&mut self, _: &State, moves: &mut MoveSink) -> Result<()> {
        moves.extend([0, 1]);
        Ok(())
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        (state[0], state[1]) = (1 - state[0], mv as u8);
        Ok(())
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(Standing::Turn(state[0].into()))
    }

    fn view(&mut self, _: &State, _: &mut View) -> Result<()> {
        Ok(())
    }
}

fn human_against_bot() -> Match {
    let info = || Ok(Info { repeats: true, ..Info::new(Shape::new(&[2])?, 2, 2, "") });
    let plugin = Plugin::rules(Manifest::new("pointing", ""), move |_| {
        Ok(Blueprint::new(info()?, Pointing))
    });
    let game = plugin.create_game(2, &Options::default(), None, &|_, _| Ok(0)).unwrap();
    let (name, rules) = ("pointing".to_owned(), RulesSource::Plugin("pointing".into()));
    let recipe = Recipe {
        title: name.clone(),
        name,
        rules,
        seats: 2,
        notation: Style::Numbers,
        max_moves: None,
        options: Default::default(),
    };
    let variant =
        Arc::new(Variant { recipe, notation: Notation::new(Style::Numbers, &game), game });
    let players = (0..2)
        .map(|id| Player {
            id,
            name: id.to_string(),
            is_human: id == 0,
            reloads: false,
            profile: None,
            symbol: None,
        })
        .collect();
    Match::new(MatchSetup {
        variant,
        players,
        seats_fixed: true,
        seed: 0,
        opening: Vec::new(),
        resumed: None,
        pauses: false,
    })
    .unwrap()
}

fn answer(events: &[Event], mv: Move) -> Command {
    let Some(Event::Turn(turn)) = events.last() else { panic!("no turn was announced") };
    Command::Answer {
        turn: turn.id,
        reply: Ok(Answer { mv, report: Report::default(), time: Duration::ZERO }),
    }
}

fn reason(events: &[Event]) -> &Reason {
    let Some(Event::Ended { conclusion, .. }) = events.last() else {
        panic!("the game did not end")
    };
    &conclusion.reason
}

#[test]
fn an_answer_from_before_an_undo_is_dropped() {
    let mut game = human_against_bot();
    game.init();
    let stale = answer(&game.tick(Command::Move("1".into())), 0);
    game.tick(Command::Undo);
    let fresh = answer(&game.tick(Command::Move("1".into())), 0);
    assert!(game.tick(stale).is_empty());
    assert!(matches!(game.tick(fresh)[0], Event::Moved { .. }));
}

#[test]
fn the_third_occurrence_of_a_position_is_a_draw() {
    let mut game = human_against_bot();
    game.init();
    let mut round = || {
        let reply = answer(&game.tick(Command::Move("2".into())), 0);
        game.tick(reply)
    };
    assert!(matches!(round().last(), Some(Event::Turn(_))));
    assert_eq!(reason(&round()), &Reason::Repetition);
}

#[test]
fn an_illegal_answer_forfeits() {
    let mut game = human_against_bot();
    game.init();
    let reply = answer(&game.tick(Command::Move("1".into())), 7);
    assert!(matches!(reason(&game.tick(reply)), Reason::Forfeit { seat: 1, .. }));
}

struct Staller;

impl Listener for Staller {
    fn tick(&mut self, _: Instant, _: &Publisher) {
        std::thread::sleep(Duration::from_millis(200));
    }
}

#[test]
fn a_stalled_listener_shows_as_missed_ticks() {
    let mut bus = Bus::default();
    bus.plug(Staller);
    let timings = bus.run(human_against_bot(), Some(Duration::from_millis(500))).unwrap();
    assert_eq!(timings.ticks_fired, 10);
    assert!(timings.ticks_handled <= 4, "{timings}");
    assert!(timings.slowest_tick >= Duration::from_millis(200));
}
