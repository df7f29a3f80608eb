//! Random games. The kernel plays as much of each as the options let it.

use noughts_kernels::{Kernel, NO_CELL, Scratch, Start};
use noughts_sdk::{Cell, Rng, Seats, Standing, State, StateBuf};

use crate::progress::Verdict;
use crate::referee::Referee;

/// One thread's working space.
#[derive(Clone)]
pub(crate) struct Playouts {
    state: StateBuf,
    cells: Vec<u16>,
    kernel_scratch: Scratch,
    /// The seat that places each mark, if only a line can interrupt the kernel's random moves.
    order: Option<Vec<u8>>,
}

impl Playouts {
    pub(crate) fn new(referee @ Referee { game, .. }: &Referee) -> Self {
        let is_regular =
            !game.geometry.rule.gravity && !game.turns.has_swap && game.renju.is_none();
        Self {
            state: StateBuf::zeroed(referee.state_size()),
            cells: Vec::new(),
            kernel_scratch: Scratch::default(),
            order: (is_regular && !referee.is_positional)
                .then(|| game.turns.order().take(game.geometry.open_cells).collect()),
        }
    }

    /// `cells` are those that may be marked. They may come back shuffled.
    pub(crate) fn run(
        &mut self,
        referee @ Referee { board, game, .. }: &Referee,
        state: &State,
        cells: &mut [u16],
        moves_left: usize,
        rng: &mut Rng,
        winners: &mut [Seats],
    ) {
        let progress = referee.progress(state);
        let placings = moves_left.min(game.geometry.open_cells - progress.marks);
        if let Some(kernel) = board.kernel.as_ref().filter(|_| referee.is_positional) {
            let (marks, turn) =
                (&state.words()[board.kernel_words.clone()], progress.turn.seat.into());
            let owners = &state[..referee.cells()];
            let start = Start { marks, owners, turn, moves: cells, moves_left: placings };
            return kernel.playouts(start, &mut self.kernel_scratch, rng, winners);
        }
        for result in winners {
            self.state.copy_from_slice(state);
            *result = if let (Some(kernel), Some(order)) = (&board.kernel, &self.order) {
                let seats = &order[progress.marks..][..placings];
                line_by_line(referee, kernel, &mut self.state, cells, seats, rng)
            } else {
                (*cells).clone_into(&mut self.cells);
                move_by_move(referee, &mut self.state, &mut self.cells, moves_left, rng)
            };
        }
    }
}

/// The referee looks only at the lines that the kernel finds.
fn line_by_line(
    referee: &Referee,
    kernel: &Kernel,
    state: &mut State,
    mut cells: &mut [u16],
    mut seats: &[u8],
    rng: &mut Rng,
) -> Seats {
    let words = &referee.board.kernel_words;
    while let Some(placed) =
        kernel.play_until_line(&mut state.words_mut()[words.clone()], seats, cells, rng)
    {
        let marks = cells.iter().zip(&seats[..placed]);
        marks.for_each(|(&cell, seat)| state[Cell::from(cell)] = seat + 1);
        let last = cells[placed - 1].into();
        if referee.ends_game(state, last) {
            return referee.winners(state, Verdict::Line, last);
        }
        (cells, seats) = (&mut cells[placed..], &seats[placed..]);
    }
    let is_full = seats.len() == cells.len();
    if is_full { referee.winners(state, Verdict::Nothing, 0) } else { Seats::NOBODY }
}

fn move_by_move(
    referee: &Referee,
    state: &mut State,
    cells: &mut [u16],
    moves_left: usize,
    rng: &mut Rng,
) -> Seats {
    let (mut progress, mut count) = (referee.progress(state), cells.len());
    for _ in 0..moves_left {
        let pick = rng.below(count + usize::from(referee.game.turns.offers_swap(progress.turn)));
        if pick == count {
            progress = referee.swap(state, progress);
            continue;
        }
        let cell = Cell::from(cells[pick]);
        progress = referee.place(state, progress, cell);
        if let Standing::Over(winners) = referee.standing(state, progress) {
            return winners;
        }
        cells[pick] = referee.board.opened_by(cell);
        if cells[pick] == NO_CELL {
            count -= 1;
            cells[pick] = cells[count];
        }
    }
    Seats::NOBODY
}
