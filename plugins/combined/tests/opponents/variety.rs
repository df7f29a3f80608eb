//! The seed, and nothing else, decides between equal moves.

use std::collections::HashSet;

use crate::support::{Bot, after, grid, play};

#[test]
fn a_seed_and_a_node_budget_fix_the_game() {
    let game = grid(&[4, 4, 4], 4, 2, &[]);
    for (mut used, mut fresh) in
        Bot::searchers(&game, 500).into_iter().zip(Bot::searchers(&game, 500))
    {
        let mut random = Bot::random(&game);
        let other = play(&game, &mut [&mut used, &mut random], 2);
        let first = play(&game, &mut [&mut used, &mut random], 1);
        assert_eq!(first, play(&game, &mut [&mut fresh, &mut random], 1), "{}", used.name);
        assert_ne!(first, other, "{}", used.name);
    }
}

#[test]
fn each_corner_answers_the_centre_with_some_seed() {
    let game = grid(&[3, 3], 3, 2, &[]);
    for mut bot in Bot::searchers(&game, 20_000) {
        let replies: HashSet<_> =
            (0..40).map(|seed| bot.choose(&after(&game, &[4]), seed)).collect();
        assert_eq!(replies, HashSet::from([0, 2, 6, 8]), "{}", bot.name);
    }
}

#[test]
fn random_picks_evenly() {
    let game = grid(&[3, 3], 3, 2, &[]);
    let (mut bot, position, mut counts) = (Bot::random(&game), after(&game, &[7, 8]), [0.0f64; 7]);
    for seed in 0..14_000 {
        counts[bot.choose(&position, seed) as usize] += 1.0;
    }
    // With six degrees of freedom, an even pick passes 999 times in 1,000.
    let chi_squared: f64 = counts.iter().map(|count| (count - 2000.0).powi(2) / 2000.0).sum();
    assert!(chi_squared < 22.46, "{counts:?}");
}
