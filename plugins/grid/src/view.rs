//! What people and bots are told of a position.

use noughts_sdk::{Cell, CellNotes, Seat, Standing, State, Variable, View};

use crate::board::{BLOCKED, FREE, owner};
use crate::definition::{Definition, Goal};
use crate::progress::{Progress, Verdict};
use crate::referee::Referee;

pub(crate) fn fill(referee: &Referee, state: &State, mark_names: &[String], view: &mut View) {
    for (cell, &byte) in view.cells.iter_mut().zip(state.iter()) {
        (cell.blocked, cell.mark) = (byte == BLOCKED, owner(byte));
    }
    let progress = referee.progress(state);
    let standing = referee.standing(state, progress);
    if progress.verdict == Verdict::Line {
        winning_cells(referee, state, progress).for_each(|cell| view.cells[cell].winning = true);
    }
    if !referee.is_positional {
        view.status = status(&referee.game, state, progress, standing, mark_names).join(" ");
    }
}

fn winning_cells(
    referee: &Referee,
    state: &State,
    Progress { last, .. }: Progress,
) -> impl Iterator<Item = Cell> {
    // A mark that vanishes can leave a line that the last move is no part of.
    let seat = owner(state[last]).unwrap_or_default();
    let others = referee.ages.iter().flat_map(move |ages| ages.cells(state, seat));
    others.chain([last]).flat_map(|cell| referee.game.geometry.line_cells(cell, state))
}

fn status(
    game: &Definition,
    state: &State,
    Progress { turn, verdict, .. }: Progress,
    standing: Standing,
    mark_names: &[String],
) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Goal::MostLines(counter) = &game.goal {
        let counts = mark_names.iter().zip(counter.counts(state));
        let counts: Vec<_> = counts.map(|(name, count)| format!("{name} {count}")).collect();
        sentences.push(format!("Lines: {}.", counts.join(", ")));
    }
    if matches!(standing, Standing::Turn(_)) && !game.turns.places_one() {
        sentences.push(format!("Marks left this turn: {}.", turn.marks_left));
    }
    if matches!(standing, Standing::Turn(_)) && game.turns.offers_swap(turn) {
        sentences.push("You may play swap.".into());
    }
    let forbidden = match verdict {
        Verdict::Overline => "six or more in a line",
        Verdict::TwoFours => "two fours",
        Verdict::TwoThrees => "two open threes",
        Verdict::Nothing | Verdict::Line => return sentences,
    };
    vec![format!("The last move is forbidden: it makes {forbidden}.")]
}

pub(crate) fn add_notes(referee: &Referee, state: &State, notes: &mut CellNotes) {
    let mover = Seat::from(referee.progress(state).turn.seat);
    notes.vanishing.extend(referee.ages.as_ref().and_then(|ages| ages.vanishing(state, mover)));
    if let Some(renju) = referee.game.renju.as_ref().filter(|_| mover == 0) {
        let mut owners = state[..referee.cells()].to_vec();
        let free = (0..owners.len()).filter(|&cell| state[cell] == FREE);
        notes.forbidden.extend(free.filter(|&cell| renju.judge(&mut owners, cell).is_forbidden()));
    }
}

pub(crate) fn variables(game: &Definition) -> Vec<Variable> {
    let offered = [
        ("marks_left", None, !game.turns.places_one()),
        ("ages", Some(game.geometry.shape.cells()), game.keep.is_some()),
        ("lines", Some(game.turns.seats), matches!(game.goal, Goal::MostLines(_))),
    ];
    let variable = |(name, length, is_offered): (&str, _, bool)| {
        is_offered.then(|| Variable { name: name.into(), length })
    };
    offered.into_iter().filter_map(variable).collect()
}

pub(crate) fn read_variable(referee: &Referee, state: &State, index: usize, values: &mut [i64]) {
    let game = &referee.game;
    match (variables(game)[index].name.as_str(), &referee.ages, &game.goal) {
        ("ages", Some(ages), _) => {
            values.fill(0);
            let marks = (0..game.turns.seats).flat_map(|seat| ages.cells(state, seat).zip(1..));
            marks.for_each(|(cell, age)| values[cell] = age);
        }
        ("lines", _, Goal::MostLines(counter)) => values.copy_from_slice(&counter.counts(state)),
        _ => values[0] = referee.progress(state).turn.marks_left.into(),
    }
}
