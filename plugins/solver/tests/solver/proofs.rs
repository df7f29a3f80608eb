//! The checker must accept the solver's proofs, and whatever else it accepts must be true.

use noughts_sdk::{Position, Proof, Rng, Search, Value};
use noughts_solver::Solver;
use serde_json::json;

use crate::grids::random_grid;
use crate::support::{Grid, Oracle, play_on, play_soundly, rounds, unlimited};

const FLAGS: [&str; 7] =
    ["gravity", "wrap", "exact", "misere", "caro", "maker_breaker", "count_lines"];
const VALUES: [Proof; 3] = [Proof::Loss, Proof::Draw, Proof::Win];

#[derive(Clone, Debug)]
struct Claim {
    grid: Grid,
    moves: Vec<u32>,
    value: Proof,
}

impl Claim {
    /// `None` if it is about no unfinished game.
    fn position(&self) -> Option<Position> {
        let mut position = Position::start(&self.grid.game().ok()?).unwrap();
        for mv in &self.moves {
            position.moves().unwrap().contains(mv).then(|| position.play(*mv).unwrap())?;
        }
        position.turn().map(|_| position)
    }

    fn check(&self, position: &Position, steps: &str) -> Result<(), noughts_checker::Failure> {
        let shape = position.game().shape();
        let name = |cell: usize| {
            let coords = shape.coords(cell).map(|at| (at + 1).to_string());
            coords[..shape.sizes().len()].join(",")
        };
        let mut options =
            json!({"blocked": Vec::from_iter(self.grid.blocked.iter().map(|&it| name(it)))});
        self.grid.flags.iter().for_each(|&flag| options[flag] = true.into());
        if let [(_, Value::Integers(per_turn))] = &self.grid.options[..] {
            options["per_turn"] = json!(per_turn);
        }
        let first = json!({
            "noughts": "proof", "version": 1, "size": self.grid.size, "line": self.grid.line, "options": options,
            "moves": Vec::from_iter(self.moves.iter().map(|&mv| name(mv as usize))),
            "value": format!("{:?}", self.value).to_lowercase(),
        });
        noughts_checker::check(format!("{first}\n{steps}").as_bytes(), 1 << 30, &mut || ())
            .map(drop)
    }
}

fn brute_force(position: &mut Position) -> Proof {
    let (mut oracle, moves) = (Oracle::default(), position.moves().unwrap());
    moves.into_iter().map(|mv| oracle.judge(position, mv)).max().unwrap()
}

fn prove(grid: Grid, position: &Position, search: &Search) -> (Claim, String) {
    let (mut solver, mut steps) = (Solver::new(position.game()).unwrap(), Vec::new());
    let value = solver.prove(position, search).unwrap().proof.unwrap();
    assert!(solver.write_proof(position, value, search, &mut steps).unwrap());
    (Claim { grid, moves: position.history().to_vec(), value }, String::from_utf8(steps).unwrap())
}

/// A position with at most `free` cells, or fewer where the solver has no shortcuts.
fn random_position(rng: &mut Rng, free: usize) -> (Grid, Position) {
    loop {
        let mut grid = Grid { move_limit: None, ..random_grid(rng) };
        if rng.below(3) == 0 {
            grid.flags.retain(|&flag| flag == "gravity");
            grid.blocked.clear();
        }
        match rng.below(16) {
            flag @ 4..7 => grid.flags.push(FLAGS[flag]),
            7 => grid.options.push(("per_turn", Value::Integers(vec![1 + rng.below(2) as i64, 2]))),
            _ => {}
        }
        let ends_matter = grid.flags.contains(&"exact") || grid.flags.contains(&"caro");
        let Ok(game) = grid.game() else { continue };
        if grid.line == 1 && ends_matter || game.shape().cells() > 100 {
            continue;
        }
        let mut position = Position::start(&game).unwrap();
        let free = if game.positional().is_some() { free } else { free.min(8) };
        let open = position.view().unwrap().cells.iter().filter(|cell| !cell.blocked).count();
        let target = open.saturating_sub(free - rng.below(2));
        if (0..target).all(|_| play_soundly(&mut position, rng) || play_on(&mut position, rng)) {
            return (grid, position);
        }
    }
}

#[test]
fn the_solvers_proofs_hold() {
    let (mut rng, mut all) = (Rng(1), String::new());
    for round in 0..rounds(1000) {
        // With little memory, the search and the writer both forget.
        let (free, memory) = [(14, 1 << 22), (9, 4000)][round as usize % 2];
        let ((grid, position), search) =
            (random_position(&mut rng, free), Search { memory, ..unlimited() });
        let (claim, steps) = prove(grid, &position, &search);
        assert_eq!(claim.check(&position, &steps), Ok(()), "{claim:?}\n{steps}");
        all += &steps;
    }
    for step in ["prove", "play", "threats *", "pairs *", "follow"] {
        assert!(all.matches(step).count() > 50, "{step}");
    }
}

#[test]
fn proofs_from_the_empty_board_hold_under_its_symmetries() {
    for (size, line, flags) in [
        (&[4, 4][..], 4, &[][..]),
        (&[4, 4], 4, &["wrap"]),
        (&[5, 5], 5, &[]),
        (&[4, 4], 3, &["misere"]),
        (&[3, 3, 3], 3, &["gravity"]),
        (&[2, 4, 4], 4, &[]),
        (&[5, 4], 4, &["gravity", "wrap"]),
        (&[5, 5], 4, &["exact"]),
        (&[3, 3], 3, &["caro", "wrap"]),
        (&[3, 4], 3, &["maker_breaker"]),
        (&[25, 25], 3, &[]),
    ] {
        let grid = Grid::new(size, line, flags);
        let position = grid.start();
        let (claim, steps) = prove(grid, &position, &Search { threads: 2, ..unlimited() });
        assert_eq!(claim.check(&position, &steps), Ok(()), "{claim:?}");
    }
}

fn alter_claim(claim: &mut Claim, cells: usize, rng: &mut Rng) {
    let (flag, cell) = (FLAGS[rng.below(FLAGS.len())], rng.below(cells));
    match rng.below(8) {
        0 | 1 if claim.grid.flags.contains(&flag) => claim.grid.flags.retain(|&it| it != flag),
        0 | 1 => claim.grid.flags.push(flag),
        2 => claim.grid.line = (claim.grid.line + [1, -1][rng.below(2)]).max(1),
        3 => claim.grid.blocked.push(cell),
        4 => {
            claim.grid.options =
                vec![("per_turn", Value::Integers(vec![1, 1 + rng.below(3) as i64, 1]))]
        }
        5 if !claim.moves.is_empty() => *pick(&mut claim.moves, rng) = cell as u32,
        6 => drop(claim.moves.pop()),
        _ => claim.value = VALUES[rng.below(3)],
    }
}

fn alter_steps(steps: &str, cells: usize, rng: &mut Rng) -> String {
    let mut lines: Vec<Vec<String>> =
        steps.lines().map(|it| it.split(' ').map(String::from).collect()).collect();
    let (line, other) = (rng.below(lines.len()), rng.below(lines.len()));
    match rng.below(6) {
        0 => drop(lines.remove(line)),
        1 => lines.swap(line, other),
        2 => lines[line][0] = ["prove", "play", "threats", "pairs", "follow"][rng.below(5)].into(),
        3 => lines[line].iter_mut().skip(1).take(1).for_each(|target| *target = "*".into()),
        4 => drop(lines[line].pop()),
        _ => *pick(&mut lines[line], rng) = rng.below(cells).to_string(),
    }
    lines.iter().map(|words| words.join(" ") + "\n").collect()
}

fn pick<'a, T>(items: &'a mut [T], rng: &mut Rng) -> &'a mut T {
    &mut items[rng.below(items.len())]
}

#[test]
fn an_altered_proof_holds_only_if_its_claim_is_true() {
    let (mut rng, mut accepted, mut false_claims) = (Rng(2), 0, 0);
    for _ in 0..rounds(400) {
        let (grid, position) = random_position(&mut rng, 8);
        let ((claim, steps), cells) =
            (prove(grid, &position, &unlimited()), position.game().shape().cells());
        for _ in 0..12 {
            let mut claim = claim.clone();
            alter_claim(&mut claim, cells, &mut rng);
            let Some(mut position) = claim.position() else { continue };
            let is_true = brute_force(&mut position) == claim.value;
            false_claims += u64::from(!is_true);
            for steps in [
                steps.clone(),
                alter_steps(&steps, cells, &mut rng),
                alter_steps(&steps, cells, &mut rng),
            ] {
                let holds = claim.check(&position, &steps).is_ok();
                assert!(is_true || !holds, "{claim:?}\n{steps}");
                accepted += u64::from(holds);
            }
        }
    }
    assert!(accepted > rounds(400) && false_claims > rounds(400), "{accepted} {false_claims}");
}

/// Every shortcut is offered with many random cells, for every value.
#[test]
fn guessed_steps_hold_only_if_the_claim_is_true() {
    let (mut rng, mut accepted) = (Rng(3), [0; 4]);
    for _ in 0..rounds(500) {
        let (grid, mut position) = random_position(&mut rng, 9);
        let (truth, shape) = (brute_force(&mut position), *position.game().shape());
        let view = position.view().unwrap();
        let free = (0..shape.cells())
            .filter(|&it| view.cells[it].mark.is_none() && !view.cells[it].blocked);
        let number = |cell| {
            shape
                .sizes()
                .iter()
                .zip(shape.coords(cell))
                .rev()
                .fold(0, |all, (size, at)| all * size + at)
        };
        let mut free: Vec<_> = free.map(|cell| number(cell).to_string()).collect();
        for round in 0..24 {
            let (kind, value) = (round % 4, VALUES[round % 3]);
            let mut block = |steps: usize| {
                let step = |_| {
                    (1..free.len()).for_each(|at| free.swap(at, rng.below(at + 1)));
                    let count = if kind < 2 { 1 + rng.below(free.len()) } else { 1 };
                    format!(
                        "{} * {}\n",
                        ["threats", "pairs", "follow", "play"][kind],
                        free[..count].join(" ")
                    )
                };
                (0..steps).map(step).collect::<String>() + "end\n"
            };
            let replies = position.moves().unwrap().len();
            let steps = match value {
                Proof::Win => block(1),
                Proof::Loss => block(replies),
                Proof::Draw => block(1) + &block(replies),
            };
            let claim = Claim { grid: grid.clone(), moves: position.history().to_vec(), value };
            let holds = claim.check(&position, &steps).is_ok();
            assert!(value == truth || !holds, "{claim:?}\n{steps}");
            accepted[kind] += u64::from(holds);
        }
    }
    assert!(accepted.iter().all(|&count| count > rounds(20)), "{accepted:?}");
}
