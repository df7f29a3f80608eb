//! `playouts/1`: repeatable, and with the results that random games through the plain calls have.

use std::collections::BTreeMap;

use noughts_sdk::{Result, Rng, Seats, Standing, State, StateBuf};

use super::games::RandomGame;
use super::{Checker, require};

/// Playouts are tried from positions of this many games.
pub(super) const GAMES: usize = 6;
const SAMPLES: usize = 600;
/// The plain games from one position stop at this much work, so a large board has fewer.
const WORK: usize = 250_000;
/// In standard deviations. Correct rules go past it less than once in ten million comparisons.
const TOLERANCE: f64 = 5.5;

impl Checker<'_> {
    pub(super) fn offers_playouts(&mut self) -> Result<bool> {
        let start = self.start()?;
        let is_open = matches!(self.context.standing(&start)?, Standing::Turn(_));
        Ok(is_open && self.context.playouts(&start, 1, &mut Rng(0), &mut [Seats::NOBODY])?)
    }

    /// From near the end, where a wrong result stands out, with and without a limit that is reached,
    /// and from further back.
    pub(super) fn check_playouts(&mut self, game: &RandomGame, number: usize) -> Result<()> {
        let (last, work) = (game.samples.len() - 1, self.work);
        for (index, limit) in
            [(last - 1, Some(1)), (last.saturating_sub(3), Some(2)), (last * number / GAMES, None)]
        {
            let sample = &game.samples[index];
            self.go_to(game, sample);
            self.compare_playouts(
                &sample.state,
                limit.unwrap_or(self.game.move_limit() - sample.ply),
            )?;
        }
        // This has an allowance of its own.
        self.work = work;
        Ok(())
    }

    fn compare_playouts(&mut self, state: &State, moves_left: usize) -> Result<()> {
        let (mut plain, enough) = (Vec::new(), self.work + WORK);
        while plain.len() < SAMPLES && self.work < enough {
            plain.push(self.plain_playout(state.into(), moves_left)?);
        }
        let (seed, count) = (self.rng.next_u64(), (4 * plain.len()).min(SAMPLES));
        let run = || {
            let (mut rng, mut winners) = (Rng(seed), vec![Seats::NOBODY; count]);
            let copy = StateBuf::from(state);
            self.context.playouts(&copy, moves_left, &mut rng, &mut winners)?;
            require(*copy == *state, || "`playouts/1` changed the state that it was given")?;
            Ok((rng.0, winners))
        };
        let (first, again): (_, Result<_>) = (run()?, run());
        require(first == again?, || "`playouts/1` gave two different results from one seed")?;
        let (next_seed, offered) = first;
        let varies = offered.iter().any(|&winners| winners != offered[0]);
        require(next_seed != seed || !varies, || "`playouts/1` does not advance its seed")?;

        let mut tally = BTreeMap::<u64, [f64; 2]>::new();
        for (side, results) in [&offered, &plain].into_iter().enumerate() {
            results.iter().for_each(|winners| tally.entry(winners.0).or_default()[side] += 1.0);
        }
        let sizes = [offered.len() as f64, plain.len() as f64];
        for (winners, counts) in tally {
            let (ours, theirs) = (counts[0] / sizes[0], counts[1] / sizes[1]);
            let pooled = (counts[0] + counts[1]) / (sizes[0] + sizes[1]);
            let deviation = (pooled * (1.0 - pooled) * (1.0 / sizes[0] + 1.0 / sizes[1])).sqrt();
            require((ours - theirs).abs() <= TOLERANCE * deviation, || {
                format!(
                    "`playouts/1` disagrees with the plain calls: with a limit of {moves_left} more moves, {:.0}% of its games are {}, against {:.0}%",
                    100.0 * ours,
                    result(Seats(winners)),
                    100.0 * theirs
                )
            })?;
        }
        Ok(())
    }

    fn plain_playout(&mut self, mut state: StateBuf, mut moves_left: usize) -> Result<Seats> {
        loop {
            match self.moves(&state)? {
                (Standing::Over(winners), _) => return Ok(winners),
                _ if moves_left == 0 => return Ok(Seats::NOBODY),
                (_, moves) => self.context.play(&mut state, moves[self.rng.below(moves.len())])?,
            }
            moves_left -= 1;
        }
    }
}

fn result(winners: Seats) -> String {
    let seats = winners.iter().map(|seat| format!("seat {}", seat + 1));
    if winners.is_empty() {
        "draws".to_owned()
    } else {
        format!("won by {}", crate::text::listed(seats, "and"))
    }
}
