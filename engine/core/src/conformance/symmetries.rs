//! `symmetries/1`: the image of a game is a legal game, with the same turns and result.

use noughts_sdk::{Cell, Fault, Move, MoveParts, Result, Rng};

use super::games::RandomGame;
use super::{Checker, require};
use crate::text::listed;

impl Checker<'_> {
    pub(super) fn check_symmetries(
        &mut self,
        maps: &[Vec<Cell>],
        number: usize,
        game: &RandomGame,
    ) -> Result<()> {
        // Each game is held to one map in rotation and, since there may be thousands, one at random.
        let picks = [number, Rng::derived(self.rng.0, 0).below(maps.len())];
        for index in picks.into_iter().filter_map(|pick| pick.checked_rem(maps.len())) {
            let (map, notation) = (&maps[index], &self.variant.notation);
            let differs = |what: &str| {
                let moved = (0..map.len()).filter(|&cell| map[cell] != cell).take(3);
                let step = |cell| {
                    format!("{} to {}", notation.cell_name(cell), notation.cell_name(map[cell]))
                };
                let steps = listed(moved.map(step), "and");
                format!(
                    "a declared map of the board is no symmetry: with its cells moved, this game {what}. The map takes {steps}"
                )
            };
            let (mut image, mut played) = (self.start()?, 0);
            self.history.clear();
            for sample in &game.samples {
                for &mv in &game.moves[played..sample.ply] {
                    self.history.push(mv);
                    let (_, legal) = self.moves(&image)?;
                    let mirrored = self.image_of(mv, map, &legal)?;
                    image = self.after(
                        &image,
                        mirrored.ok_or_else(|| Fault::failed(differs("has an illegal move")))?,
                    )?;
                }
                played = sample.ply;
                let (observed, seen) = (&sample.observed, self.look(&image)?);
                require(seen.standing == observed.standing, || {
                    differs("has another turn or outcome")
                })?;
                require(seen.moves.len() == observed.moves.len(), || {
                    differs("has more or fewer moves")
                })?;
                let mut pairs =
                    observed.view.cells.iter().zip(map.iter().map(|&cell| seen.view.cells[cell]));
                let alike = pairs
                    .all(|(a, b)| (a.mark, a.blocked, a.closed) == (b.mark, b.blocked, b.closed));
                require(alike, || differs("has another board"))?;
            }
        }
        Ok(())
    }

    fn image_of(&self, mv: Move, map: &[Cell], legal: &[Move]) -> Result<Option<Move>> {
        let parts = self.context.describe(mv)?;
        let moved = |cell: Option<Cell>| cell.map(|cell| map[cell]);
        let wanted = MoveParts { from: moved(parts.from), to: moved(parts.to), ..parts };
        // Most often a move's number is its cell, which saves describing them all.
        let likely = wanted.to.map(|cell| cell as Move).filter(|mv| legal.contains(mv));
        for candidate in likely.iter().chain(legal) {
            if self.context.describe(*candidate)? == wanted {
                return Ok(Some(*candidate));
            }
        }
        Ok(None)
    }
}
