use noughts::Engine;
use noughts_sdk::Position;
use serde_json::{Value, json};

use crate::support::Sandbox;

/// By trying everything.
fn wins(position: &mut Position, seat: usize, moves: usize) -> bool {
    let Some(mover) = position.turn() else {
        return position.outcome().unwrap().winners.iter().eq([seat]);
    };
    let Some(left) = moves.checked_sub(usize::from(mover == seat)) else { return false };
    let mut each = position.moves().unwrap().into_iter().map(|mv| {
        position.play(mv).unwrap();
        let wins = wins(position, seat, left);
        position.undo();
        wins
    });
    if mover == seat { each.any(|wins| wins) } else { each.all(|wins| wins) }
}

fn moves_of(puzzle: &Value) -> Vec<&str> {
    puzzle["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

#[test]
fn one_move_alone_wins_in_time_and_none_wins_sooner() {
    let (sandbox, engine) = (Sandbox::new(), Engine::builder().build().unwrap());
    let cases = [
        ("3x3", 1),
        ("3x3", 3),
        ("connect4", 3),
        ("qubic", 2),
        ("misere", 2),
        ("wild", 2),
        ("morris", 3),
        ("ultimate", 2),
    ];
    for ((name, within), seed) in cases.into_iter().flat_map(|case| [(case, 1), (case, 2)]) {
        let command = format!("puzzle {name} --in {within} --seed {seed}");
        let (puzzle, variant) = (sandbox.json(&command), engine.variant(name).unwrap());
        assert_eq!(puzzle, sandbox.json(&command));
        let (mut position, _) = variant.after(moves_of(&puzzle)).unwrap();
        let (seat, mut winning) = (position.turn().unwrap(), Vec::new());
        assert!(!wins(&mut position, seat, within - 1), "{command}");
        for mv in position.moves().unwrap() {
            position.play(mv).unwrap();
            winning.extend(
                wins(&mut position, seat, within - 1)
                    .then(|| variant.notation.move_name(&position, mv).unwrap()),
            );
            position.undo();
        }
        assert_eq!(
            json!([winning, within]),
            json!([[puzzle["solution"]], puzzle["in"]]),
            "{command}"
        );
    }
}

#[test]
fn a_wrong_move_is_refuted_any_win_in_time_is_accepted_and_the_first_try_counts() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Ada").succeeds();
    let command = "puzzle connect4 --in 2 --seed 1";
    let puzzle = sandbox.json(command);
    let (solution, start) = (puzzle["solution"].as_str().unwrap(), moves_of(&puzzle).join(" "));
    let legal = sandbox.json(&format!("show connect4 --moves '{start}'"))["legal"].clone();
    let wrong =
        legal.as_array().unwrap().iter().find(|&name| name != solution).unwrap().as_str().unwrap();
    let attempt =
        |input: String| sandbox.run_with_input(&format!("{command} -p @Ada"), input).succeeds();

    let begun = attempt(format!("{solution}\n"))
        .prints(&["win in 2 moves", "is right: 1 move to go"])
        .stdout;
    let reply = begun.split(") plays ").nth(1).unwrap().split('.').next().unwrap();
    let last = sandbox
        .json(&format!("solve connect4 --moves '{start} {solution} {reply}' --exact"))["move"]
        .clone();
    let right = format!("{solution}\n{}\n", last.as_str().unwrap());
    attempt(right.clone()).prints(&["Solved. Ada has solved 1 of 1."]);
    attempt(format!("{wrong}\nundo\n{right}")).prints(&[
        &format!("{wrong} fails: after "),
        "1 of 2",
        "Solved.",
    ]);
    let profile = &sandbox.json("profiles")[0];
    assert_eq!(
        json!([profile["puzzles"], profile["games"]]),
        json!([{"connect4": {"solved": 1, "tried": 2}}, 0])
    );
    assert_eq!(sandbox.json("games"), json!([]));
}

#[test]
fn a_variant_with_none_says_so_and_a_search_that_stops_says_unknown() {
    let sandbox = Sandbox::new();
    sandbox.run("puzzle 3x3 --in 5").exits(2).complains(&["3x3 has no puzzle of a win in 5"]);
    sandbox.run("puzzle renju --in 9 --time 0.2").exits(1).complains(&["unknown"]);
    sandbox.run("puzzle 4d --seats 3").exits(2).complains(&["two seats"]);
    sandbox.run("puzzle -p hard").exits(2).complains(&["for a person"]);
    sandbox.run("puzzle --in 0").exits(2);
}
