//! The bus and the match, on a game of their own: the engine needs no stock plugin.

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use noughts_core::{
    Ahead, Answer, Bus, Command, Driver, Error, Event, Listener, Match, MatchSetup, Notation,
    Notice, Player, Publisher, Reason, Recipe, RulesSource, Sender, Style, Variant,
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

const HUMAN: Sender = Sender::Player(0);
const BOT: Sender = Sender::Player(1);

/// Seat 1 is a bot, and the others are humans.
fn match_of(seats: usize) -> Match {
    let info = move || Ok(Info { repeats: true, ..Info::new(Shape::new(&[2])?, seats, 2, "") });
    let manifest = Manifest { seats: 2..=3, ..Manifest::new("pointing", "") };
    let plugin = Plugin::rules(manifest, move |_| Ok(Blueprint::new(info()?, Pointing)));
    let game = plugin.create_game(seats, &Options::default(), None, &|_, _| Ok(0)).unwrap();
    let recipe = Recipe::plain("pointing", RulesSource::Plugin("pointing".into()), seats);
    let variant = Variant { recipe, notation: Notation::new(Style::Numbers, &game), game };
    let players = (0..seats).map(|id| Player::new(id, id.to_string(), id != 1)).collect();
    let setup =
        MatchSetup { seats_fixed: true, substitute: Some("spare".into()), ..MatchSetup::default() };
    Match::new(Arc::new(variant), players, setup).unwrap()
}

fn human_against_bot() -> Match {
    let mut game = match_of(2);
    game.init();
    game
}

fn point(at: &str) -> Command {
    Command::Move(at.into())
}

fn reply(events: &[Event], reply: noughts_core::Result<Answer>) -> Command {
    let Some(Event::Turn(turn)) = events.last() else { panic!("no turn was announced") };
    Command::Answer { turn: turn.id, reply }
}

fn answer(events: &[Event], mv: Move) -> Command {
    reply(events, Ok(mv.into()))
}

fn reason(events: &[Event]) -> &Reason {
    let Some(Event::Ended { conclusion, .. }) = events.last() else {
        panic!("the game did not end")
    };
    &conclusion.reason
}

#[track_caller]
fn assert_refused(game: &mut Match, sender: Sender, command: Command) {
    let events = game.tick(sender, command.clone());
    let is_refusal = matches!(events[..], [Event::Rejected { sender: to, .. }] if to == sender);
    assert!(is_refusal, "{sender:?}, {command:?}: {events:?}");
}

#[test]
fn each_sender_may_do_only_what_is_its_own() {
    let mut game = human_against_bot();
    let abort = Command::Abort(Error::system("no"));
    let hosts = [
        Command::Undo,
        Command::Restart { first: None },
        Command::Retry,
        Command::Forfeit,
        Command::Quit,
        abort,
    ];
    for sender in [BOT, Sender::Spectator(1), Sender::Player(9)] {
        for command in
            [point("1"), Command::Resign, Command::HandOver].into_iter().chain(hosts.clone())
        {
            assert_refused(&mut game, sender, command);
        }
    }
    let turn = game.tick(HUMAN, point("1"));
    for command in hosts.into_iter().chain([point("1")]) {
        assert_refused(&mut game, HUMAN, command);
    }
    assert_refused(&mut game, Sender::Host, point("1"));
    for sender in [Sender::Host, HUMAN, Sender::Spectator(1)] {
        assert_refused(&mut game, sender, answer(&turn, 0));
    }
    assert_eq!(reason(&game.tick(HUMAN, Command::Resign)), &Reason::Resigned { seat: 0 });
}

#[test]
fn a_human_cannot_move_for_another_or_as_a_bot() {
    let mut game = match_of(3);
    let turn = game.init();
    assert_refused(&mut game, Sender::Player(2), point("1"));
    assert_refused(&mut game, HUMAN, answer(&turn, 0));
    assert_eq!(
        reason(&game.tick(Sender::Player(2), Command::Resign)),
        &Reason::Resigned { seat: 2 }
    );
}

#[test]
fn a_seat_is_handed_over_for_one_game_while_a_human_stays() {
    let mut game = match_of(3);
    game.init();
    let events = game.tick(HUMAN, Command::HandOver);
    assert!(matches!(&events[0], Event::HandedOver(table) if table.names()[0] == "spare for 0"));
    assert_refused(&mut game, Sender::Player(2), Command::HandOver);
    assert_refused(&mut game, Sender::Host, point("1"));
    assert!(matches!(game.tick(HUMAN, answer(&events, 0))[0], Event::Moved { .. }));
    let events = game.tick(Sender::Host, Command::Restart { first: None });
    assert!(matches!(&events[0], Event::Started(table) if table.players[0].is_human));
}

#[test]
fn an_answer_from_before_an_undo_is_dropped() {
    let mut game = human_against_bot();
    let stale = answer(&game.tick(HUMAN, point("1")), 0);
    game.tick(Sender::Host, Command::Undo);
    let fresh = answer(&game.tick(HUMAN, point("1")), 0);
    assert!(game.tick(BOT, stale).is_empty());
    assert!(matches!(game.tick(BOT, fresh)[0], Event::Moved { .. }));
}

#[test]
fn the_third_occurrence_of_a_position_is_a_draw() {
    let mut game = human_against_bot();
    let mut round = || {
        let reply = answer(&game.tick(HUMAN, point("2")), 0);
        game.tick(BOT, reply)
    };
    assert!(matches!(round().last(), Some(Event::Turn(_))));
    assert_eq!(reason(&round()), &Reason::Repetition);
}

#[test]
fn only_a_bots_own_fault_is_a_forfeit() {
    let after = |given| {
        let mut game = human_against_bot();
        let command = reply(&game.tick(HUMAN, point("1")), given);
        game.tick(BOT, command)
    };
    let mut late = Answer::new(0, Report::default(), Duration::from_secs(2));
    late.limit = Some(Duration::from_secs(1));
    for given in [Ok(7.into()), Ok(late), Err(Error::bot("it crashed"))] {
        assert!(matches!(reason(&after(given)), Reason::Forfeit { seat: 1, .. }));
    }
    for given in [Error::rules("broken"), Error::system("killed"), Error::bad_input("refused")] {
        let events = after(Err(given.clone()));
        assert!(
            matches!(&events[..], [Event::Stopped { error: Some(error) }] if error.kind == given.kind)
        );
    }
}

/// Resigns at once, and writes down what it hears.
struct Front(mpsc::Sender<&'static str>);

impl Listener for Front {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        match event {
            Event::Turn(_) => {
                [Command::Resign, Command::Quit].into_iter().for_each(|it| bus.command(it))
            }
            Event::Ended { .. } => self.0.send("shown").unwrap(),
            _ => {}
        }
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        self.0.send(if matches!(notice, Notice::Waiting(_)) { "waiting" } else { "told" }).unwrap();
    }
}

/// Finishes only once the front end has been told that it is waiting.
struct SlowStore(Arc<Mutex<Vec<&'static str>>>, Arc<Mutex<mpsc::Receiver<&'static str>>>);

impl Listener for SlowStore {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        if let Event::Ended { .. } = event {
            bus.notice(Notice::Info("saved".into()));
            self.0.lock().unwrap().extend([self.1.lock().unwrap().recv().unwrap(), "stored"]);
        }
    }
}

#[test]
fn a_result_waits_for_a_listener_that_goes_ahead() {
    let ((front, heard), log) = (mpsc::channel(), Arc::<Mutex<Vec<_>>>::default());
    let (mut bus, heard) = (Bus::default(), Arc::new(Mutex::new(heard)));
    let store = SlowStore(Arc::clone(&log), Arc::clone(&heard));
    let ahead = Ahead { of: |event| matches!(event, Event::Ended { .. }), doing: "Saving" };
    bus.plug(Front(front));
    bus.plug_background("store", Some(ahead), || store).unwrap();
    bus.run(match_of(2), None).unwrap();
    let mut log = log.lock().unwrap();
    log.extend(heard.lock().unwrap().iter().filter(|&it| it != "waiting"));
    assert_eq!(*log, ["waiting", "stored", "shown", "told"]);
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
    let timings = bus.run(match_of(2), Some(Duration::from_millis(500))).unwrap();
    assert_eq!(timings.ticks_fired, 10);
    assert!(timings.ticks_handled <= 4, "{timings}");
    assert!(timings.slowest_tick >= Duration::from_millis(200));
}
