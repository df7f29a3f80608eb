//! The rules against counts that are known from elsewhere, and against a naive referee.

use noughts_sdk::{Move, Options, Position, Rng, Seats};

fn start() -> Position {
    let no_cells = |_: &_, _: &str| Err(String::new());
    let game = noughts_ultimate::plugin().create_game(2, &Options::default(), None, &no_cells);
    Position::start(&game.unwrap()).unwrap()
}

fn count(position: &mut Position, counts: &mut [usize]) {
    let (here, deeper) = counts.split_first_mut().unwrap();
    let moves = position.moves().unwrap();
    *here += moves.len();
    for mv in moves.into_iter().filter(|_| !deeper.is_empty()).collect::<Vec<_>>() {
        position.play(mv).unwrap();
        count(position, deeper);
        position.undo();
    }
}

#[test]
fn move_sequences() {
    let mut counts = [0; 6];
    count(&mut start(), &mut counts);
    assert_eq!(counts, [81, 720, 6336, 55_080, 473_256, 4_020_960]);
}

type Marks = [Option<usize>; 9];

fn winner(marks: &Marks) -> Option<usize> {
    [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)].into_iter().find_map(
        |(first, step)| {
            marks[first].filter(|_| (1..3).all(|n| marks[first + n * step] == marks[first]))
        },
    )
}

fn is_closed(marks: &Marks) -> bool {
    winner(marks).is_some() || !marks.contains(&None)
}

#[test]
fn random_games_agree_with_a_naive_referee() {
    let (mut rng, mut draws_with_free_cells) = (Rng(1), 0);
    for _ in 0..300 {
        let (mut position, mut boards, mut sent) = (start(), [Marks::default(); 9], None);
        let champion = loop {
            let champion = winner(&boards.each_ref().map(winner));
            let open = |board: usize| champion.is_none() && !is_closed(&boards[board]);
            let allowed =
                |board| open(board) && sent.is_none_or(|sent| sent == board || !open(sent));
            let legal =
                (0..81).filter(|cell| allowed(cell / 9) && boards[cell / 9][cell % 9].is_none());
            let legal: Vec<_> = legal.map(|cell| cell as Move).collect();
            assert_eq!(position.moves().unwrap(), legal);
            for (index, cell) in position.view().unwrap().cells.iter().enumerate() {
                let board = &boards[index / 9];
                assert_eq!((cell.mark, cell.claim), (board[index % 9], winner(board)));
                assert_eq!(cell.closed, is_closed(board));
            }
            if legal.is_empty() {
                break champion;
            }
            let cell = legal[rng.below(legal.len())] as usize;
            boards[cell / 9][cell % 9] = Some(position.history().len() % 2);
            sent = Some(cell % 9);
            position.play(cell as Move).unwrap();
        };
        assert_eq!(
            position.outcome().unwrap().winners,
            champion.map_or(Seats::NOBODY, Seats::only)
        );
        let winning = position.view().unwrap().cells.iter().filter(|cell| cell.winning).count();
        assert!(if champion.is_some() { winning >= 9 } else { winning == 0 });
        draws_with_free_cells += usize::from(champion.is_none() && position.history().len() < 81);
    }
    assert!(draws_with_free_cells > 0);
}

#[test]
fn the_status_names_the_board() {
    let mut position = start();
    assert_eq!(position.view().unwrap().status, "Play on any open board.");
    position.play(position.game().shape().cell(&[1, 1, 2, 0]).unwrap() as Move).unwrap();
    assert_eq!(position.view().unwrap().status, "Play on the top right board.");
}

#[test]
fn an_estimate_is_the_same_for_a_turned_board_and_whatever_was_asked_before() {
    let estimate = |position: &Position| position.context().estimate(position.state()).unwrap();
    let (mut position, mut rng) = (start(), Rng(1));
    let symmetries = position.game().symmetries().unwrap().unwrap();
    for game in 0..24 {
        while position.undo().is_some() {}
        while position.turn().is_some() {
            let mut turned = Position::start(position.game()).unwrap();
            let image = |&mv: &Move| symmetries[game % 8][mv as usize] as Move;
            position.history().iter().map(image).for_each(|mv| turned.play(mv).unwrap());
            assert_eq!(estimate(&position), estimate(&turned));
            let moves = position.moves().unwrap();
            position.play(moves[rng.below(moves.len())]).unwrap();
        }
    }
}
