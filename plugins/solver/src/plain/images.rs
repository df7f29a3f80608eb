//! Picks one of the symmetric images of a position, so that they all share what is known.
//!
//! States are opaque, so an image is reached by playing the images of the game's moves. The map is
//! the one that gives the marks the least hash. The hash only guesses the marks from the moves, but
//! any map would be correct: a bad choice just shares less.

use std::collections::HashMap;

use noughts_sdk::{
    Cell, Context, Fault, Game, Move, MoveParts, Position, Result, Rng, Seat, Standing, State,
    StateBuf,
};

/// Each position costs time for every map, and each map takes memory for every cell.
const MAX_MAPS: usize = 4096;
const MAX_CODES: usize = 1 << 19;
/// For this many positions, every move of the image is also tested to be legal.
const TESTED_POSITIONS: u32 = 1000;
const UNKNOWN: u32 = u32::MAX;

/// A move, and the seat that made it.
pub(super) type Ply = (Move, Seat);

pub(super) struct Symmetries {
    maps: Vec<Vec<Cell>>,
    /// By cell, then by map: a random code for the cell's image.
    codes: Vec<Vec<i32>>,
}

impl Symmetries {
    /// `None` if there are none. A positional game has searches of its own that use them.
    pub(super) fn of(game: &Game) -> Result<Option<Self>> {
        let maps = if game.positional().is_some() { None } else { game.symmetries()? };
        let (mut maps, cells) = (maps.unwrap_or_default(), game.shape().cells());
        maps.truncate(MAX_MAPS.min(MAX_CODES / cells));
        let code = |image: Cell| Rng::derived(0, image as u64).next_u64() as i32;
        let codes =
            (0..cells).map(|cell| maps.iter().map(|map| code(map[cell])).collect()).collect();
        Ok((maps.len() > 1).then_some(Self { maps, codes }))
    }

    /// An image costs a call for each move of the game, so late in a game few maps do not pay.
    pub(super) fn pay_off_at(&self, position: &Position) -> bool {
        self.maps.len() > position.history().len()
    }
}

/// The moves that lead to a position.
pub(super) fn plies(position: &Position) -> Result<Vec<Ply>> {
    let mut replayed = Position::start(position.game())?;
    let ply = |&mv: &Move| {
        let mover = replayed.turn().unwrap_or(0);
        replayed.play(mv).map(|()| (mv, mover))
    };
    position.history().iter().map(ply).collect()
}

/// A move that has been seen, with its image under each map, as far as those are known.
struct Seen {
    parts: MoveParts,
    images: Vec<Move>,
}

/// One thread's work with the symmetries.
pub(super) struct Images<'a> {
    symmetries: &'a Symmetries,
    context: &'a Context,
    start: StateBuf,
    image: StateBuf,
    /// The last game that was asked about, with each move's index in `seen`.
    path: Vec<(Ply, usize)>,
    /// Of that game's position, by map.
    hashes: Vec<i32>,
    seen: Vec<Seen>,
    by_move: HashMap<Move, usize>,
    by_parts: HashMap<MoveParts, Move>,
    tests_left: u32,
}

impl<'a> Images<'a> {
    pub(super) fn new(symmetries: &'a Symmetries, context: &'a Context) -> Result<Self> {
        let mut start = StateBuf::zeroed(context.game().state_size());
        context.start(&mut start)?;
        Ok(Self {
            symmetries,
            context,
            image: start.clone(),
            start,
            path: Vec::new(),
            hashes: vec![0; symmetries.maps.len()],
            seen: Vec::new(),
            by_move: HashMap::new(),
            by_parts: HashMap::new(),
            tests_left: TESTED_POSITIONS,
        })
    }

    /// The chosen image of the position after `game`, whose standing is given.
    pub(super) fn chosen(&mut self, game: &[Ply], standing: Standing) -> Result<&State> {
        self.follow(game)?;
        let least = self.hashes.iter().copied().min();
        let map = self.hashes.iter().position(|&hash| Some(hash) == least).unwrap_or(0);
        self.image.copy_from_slice(&self.start);
        self.tests_left = self.tests_left.saturating_sub(1);
        for at in 0..self.path.len() {
            let ((_, mover), index) = self.path[at];
            require(self.context.standing(&self.image)? == Standing::Turn(mover))?;
            let mv = self.image_of(index, map)?;
            self.context.play(&mut self.image, mv)?;
        }
        require(self.context.standing(&self.image)? == standing)?;
        Ok(&self.image)
    }

    fn follow(&mut self, game: &[Ply]) -> Result<()> {
        let shared =
            self.path.iter().zip(game).take_while(|(ours, theirs)| ours.0 == **theirs).count();
        for ((_, mover), index) in self.path.split_off(shared) {
            self.toggle(index, mover);
        }
        for &(mv, mover) in &game[shared..] {
            let index = self.index_of(mv)?;
            self.toggle(index, mover);
            self.path.push(((mv, mover), index));
        }
        Ok(())
    }

    /// Adds a move to the hashes, or takes it out.
    fn toggle(&mut self, index: usize, mover: Seat) {
        let MoveParts { from, to, mark, .. } = self.seen[index].parts;
        let mark = mark.unwrap_or(if self.context.game().seats_own_marks() { mover } else { 0 });
        for cell in from.into_iter().chain(to) {
            let pairs = self.hashes.iter_mut().zip(&self.symmetries.codes[cell]);
            pairs.for_each(|(hash, code)| *hash ^= code.rotate_left(mark as u32));
        }
    }

    fn index_of(&mut self, mv: Move) -> Result<usize> {
        if let Some(&index) = self.by_move.get(&mv) {
            return Ok(index);
        }
        let parts = self.context.describe(mv)?;
        self.by_parts.insert(parts.clone(), mv);
        self.by_move.insert(mv, self.seen.len());
        self.seen.push(Seen { parts, images: Vec::new() });
        Ok(self.seen.len() - 1)
    }

    /// The image of a move, which is to be played in `self.image`.
    #[inline]
    fn image_of(&mut self, index: usize, map: usize) -> Result<Move> {
        match self.seen[index].images.get(map) {
            Some(&mv) if mv != UNKNOWN && self.tests_left == 0 => Ok(mv),
            _ => self.find_image(index, map),
        }
    }

    fn find_image(&mut self, index: usize, map: usize) -> Result<Move> {
        let (maps, parts) = (&self.symmetries.maps, self.seen[index].parts.clone());
        let moved = |cell: Option<Cell>| cell.map(|cell| maps[map][cell]);
        let wanted = MoveParts { from: moved(parts.from), to: moved(parts.to), ..parts };
        let mut found = self.by_parts.get(&wanted).copied();
        if found.is_none() || self.tests_left > 0 {
            let mut legal = Vec::new();
            self.context.append_moves(&self.image, &mut legal)?;
            if found.is_none() {
                legal.iter().try_for_each(|&mv| self.index_of(mv).map(drop))?;
            }
            found = self.by_parts.get(&wanted).copied().filter(|mv| legal.contains(mv));
        }
        let (mv, images) = (found.ok_or_else(false_symmetry)?, &mut self.seen[index].images);
        images.resize(maps.len(), UNKNOWN);
        images[map] = mv;
        Ok(mv)
    }
}

fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(false_symmetry()) }
}

#[cold]
fn false_symmetry() -> Fault {
    let why =
        "the rules declare a symmetry that they do not have; `noughts check VARIANT` shows which";
    Fault::new(noughts_sdk::FaultKind::Rules, why)
}
