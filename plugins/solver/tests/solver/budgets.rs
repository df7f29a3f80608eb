//! What the solver says when it cannot finish.

use std::sync::atomic::{AtomicU64, Ordering};

use noughts_sdk::{Proof, Report, Search, Supervisor};

use crate::support::{Grid, analyse, solver, unlimited};

/// Its time runs out when it has been asked for it so often.
#[derive(Default)]
struct Watcher {
    readings_left: AtomicU64,
    nodes: AtomicU64,
}

impl Supervisor for Watcher {
    fn time_left(&self) -> f64 {
        let count_down = |left: u64| left.checked_sub(1);
        self.readings_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, count_down)
            .unwrap_or(0) as f64
    }

    fn report(&self, report: Report) {
        self.nodes.store(report.nodes, Ordering::Relaxed);
    }
}

#[test]
fn out_of_nodes_is_unknown_with_estimates() {
    for (size, flags) in [(&[9, 9][..], &[][..]), (&[9, 7], &["gravity"]), (&[6, 6], &["misere"])] {
        for threads in [1, 3] {
            let position = Grid::new(size, 5, flags).start();
            let watcher = Watcher { readings_left: (1 << 40).into(), ..Watcher::default() };
            let search =
                Search { nodes: Some(20_000), threads, supervisor: &watcher, ..unlimited() };
            let analysis = analyse(&position, &position.moves().unwrap(), &search);
            for verdict in analysis.moves.iter().chain([&analysis.position]) {
                assert_eq!(verdict.proof, None);
                assert!(verdict.mv.is_some() && verdict.estimate.unwrap().abs() < 1.0);
            }
            assert!((10_000..=20_000).contains(&watcher.nodes.into_inner()));
        }
    }
}

#[test]
fn out_of_time_is_unknown_yet_a_move_is_chosen() {
    for readings in [0, 300] {
        let position = Grid::new(&[9, 9], 5, &[]).start();
        let watcher = Watcher { readings_left: readings.into(), ..Watcher::default() };
        let search = Search { supervisor: &watcher, ..unlimited() };
        assert_eq!(analyse(&position, &[], &search).position.proof, None);
        assert!(solver(position.game()).choose(&position, &search).unwrap() < 81);
    }
}

#[test]
fn a_win_in_one_is_preferred_to_a_slower_one() {
    let mut position = Grid::new(&[3, 3], 3, &[]).start();
    [4, 1, 6, 3].into_iter().for_each(|cell| position.play(cell).unwrap());
    let verdict = analyse(&position, &[], &unlimited()).position;
    assert_eq!((verdict.proof, verdict.mv), (Some(Proof::Win), Some(2)));
}
