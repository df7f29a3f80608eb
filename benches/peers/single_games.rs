//! Random playouts by a loop written for each single game, to be built for the processor at hand.
//! They show what a general engine gives up. Each prints its rate, and how often seat 1 won.

mod timing;

struct Wyrand(u64);

impl Wyrand {
    #[inline(always)]
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let wide = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        (u64::from((wide >> 64) as u32 ^ wide as u32) * bound as u64 >> 32) as usize
    }
}

#[inline(never)]
fn measure(name: &str, mut first_seat_wins: impl FnMut(&mut Wyrand) -> bool) {
    let (mut rng, mut games, mut wins) = (Wyrand(std::hint::black_box(1)), 0, 0);
    let rate = timing::rate(|| {
        wins += (0..10_000).map(|_| u64::from(first_seat_wins(&mut rng))).sum::<u64>();
        games += 10_000;
        10_000
    });
    println!("{name} {rate} {}", wins as f64 / f64::from(games));
}

/// Deals the first `CELLS` of a deck to two hands, until `completes` says that one has a line.
#[inline(always)]
fn deal<const CELLS: usize, Hand: Copy>(
    deck: &mut [u8; 256],
    rng: &mut Wyrand,
    empty: Hand,
    completes: impl Fn(&mut Hand, usize) -> bool,
) -> bool {
    let (mut first, mut second) = (empty, empty);
    let mut draw = |dealt: usize| {
        deck.swap(dealt % 256, (dealt + rng.below(CELLS - dealt)) % 256);
        usize::from(deck[dealt % 256])
    };
    for round in 0..CELLS.div_ceil(2) {
        if completes(&mut first, draw(2 * round)) {
            return true;
        }
        if 2 * round + 1 < CELLS && completes(&mut second, draw(2 * round + 1)) {
            break;
        }
    }
    false
}

/// A cube whose lines run from side to side. Each line counts in three bits, and wins at 4.
fn cube<const CELLS: usize, const WORDS: usize>(name: &str, side: usize) {
    let (mut steps, mut empty, mut lines) = ([[0u64; WORDS]; 256], [0u64; WORDS], 0);
    let axes = CELLS.ilog(side);
    // Along each axis a line stays at one place, rises or falls.
    for code in 0..(side + 2).pow(axes) {
        let cell = |step: usize| {
            (0..axes).fold(0, |cell, axis| {
                let way = code / (side + 2).pow(axis) % (side + 2);
                cell * side + [way, step, side - 1 - step][(way + 1).saturating_sub(side)]
            })
        };
        if cell(0) < cell(1) {
            let (word, one) = (lines / 21, 1 << (3 * (lines % 21)));
            empty[word] += one * (4 - side as u64);
            (0..side).for_each(|step| steps[cell(step)][word] += one);
            lines += 1;
        }
    }
    let mut deck = std::array::from_fn(|cell| cell as u8);
    measure(name, |rng| {
        deal::<CELLS, _>(&mut deck, rng, empty, |counts, cell| {
            (0..WORDS).for_each(|word| counts[word] += steps[cell][word]);
            counts.iter().fold(0, |all, count| all | count) & 0o444_444_444_444_444_444_444 != 0
        })
    });
}

/// A mark sets a bit in its row, its column and its two diagonals, which are tested as one word.
fn gomoku() {
    let mut deck = std::array::from_fn(|cell| (cell + cell / 15) as u8);
    measure("gomoku", |rng| {
        deal::<225, _>(&mut deck, rng, [0u16; 96], |rows, cell| {
            let (x, y) = (cell % 16, cell / 16);
            let mut mark = |row: usize, place: usize| {
                rows[row] |= 1 << place;
                u64::from(rows[row])
            };
            let four = mark(y, x)
                | mark(16 + x, y) << 16
                | mark(32 + x + y, x) << 32
                | mark(79 + x - y, x) << 48;
            let pairs = four & four >> 1;
            pairs & pairs >> 2 & pairs >> 3 != 0
        })
    });
}

/// Seven bits a column, of which the seventh stays clear.
fn connect4(rng: &mut Wyrand) -> bool {
    let (mut landings, mut open) =
        (std::array::from_fn::<u64, 8, _>(|column| 1 << (7 * column)), 7);
    let (mut mover, mut waiter) = (0u64, 0u64);
    let top_row = (0..7).map(|column| 32 << (7 * column)).sum::<u64>();
    for ply in 0..42 {
        let column = rng.below(open) % 8;
        let mark = landings[column];
        mover |= mark;
        let fours = [1, 6, 7, 8]
            .map(|step| (mover & mover >> step) & (mover & mover >> step) >> (2 * step));
        if fours[0] | fours[1] | fours[2] | fours[3] != 0 {
            return ply % 2 == 0;
        }
        landings[column] = mark << 1;
        if mark & top_row != 0 {
            open -= 1;
            landings[column] = landings[open % 8];
        }
        (mover, waiter) = (waiter, mover);
    }
    false
}

fn main() {
    cube::<9, 1>("3x3", 3);
    measure("connect4", connect4);
    cube::<64, 4>("qubic", 4);
    cube::<256, 26>("4d", 4);
    gomoku();
}
