//! The generalised sequential probability ratio test, for logistic Elo.

use super::elo::expected_score;

/// The chance of each kind of wrong verdict.
const RISK: f64 = 0.05;
/// Stands for a score that has not occurred yet, so that every hypothesis can be fitted.
const UNSEEN: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SprtState {
    pub test: Sprt,
    pub llr: f64,
    /// Whether it is `elo1` that is accepted, once one is.
    pub verdict: Option<bool>,
}

impl Sprt {
    /// The test ends when the log-likelihood ratio is this far from 0.
    pub fn bound() -> f64 {
        libm::log((1.0 - RISK) / RISK)
    }

    /// `counts` are of evenly spaced scores, the first being 0 and the last 1.
    pub fn judge(self, counts: &[u64]) -> SprtState {
        let fit = |elo| log_likelihood(counts, expected_score(elo));
        let any = counts.iter().any(|&count| count > 0);
        let llr = if any { fit(self.elo1) - fit(self.elo0) } else { 0.0 };
        SprtState { test: self, llr, verdict: (llr.abs() >= Self::bound()).then_some(llr > 0.0) }
    }
}

/// That of the likeliest distribution with this mean, less a term that all means share.
///
/// It weighs each score `a` by `count / (1 + θ(a − mean))`, with the one θ that gives the mean.
fn log_likelihood(counts: &[u64], mean: f64) -> f64 {
    let terms = || {
        counts.iter().enumerate().map(|(index, &count)| {
            ((count as f64).max(UNSEEN), index as f64 / (counts.len() - 1) as f64 - mean)
        })
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..60 {
        let theta = f64::midpoint(low, high);
        let excess: f64 = terms().map(|(count, gap)| count * gap / (1.0 + theta * gap)).sum();
        *if excess > 0.0 { &mut low } else { &mut high } = theta;
    }
    let theta = f64::midpoint(low, high);
    -terms().map(|(count, gap)| count * libm::log1p(theta * gap)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratios_are_those_of_fastchess() {
        let first = Sprt { elo0: 0.5, elo1: 2.5 }.judge(&[223, 9863, 21279, 10037, 246]);
        let second = Sprt { elo0: 0.0, elo1: 2.0 }.judge(&[871, 26175, 55983, 26678, 821]);
        let shown = format!("{:.2} {:.2} {:.2}", first.llr, second.llr, Sprt::bound());
        assert_eq!(shown, "-3.07 -4.98 2.94");
        assert_eq!((first.verdict, second.verdict), (Some(false), Some(false)));
    }

    #[test]
    fn one_sided_results_give_finite_ratios() {
        for counts in [[0, 0, 0], [0, 0, 1], [1 << 30, 0, 0], [0, 1 << 30, 0], [0, 0, 1 << 30]] {
            for (elo0, elo1) in [(0.0, 5.0), (-1000.0, 1000.0), (999.0, 1000.0)] {
                assert!(Sprt { elo0, elo1 }.judge(&counts).llr.is_finite(), "{counts:?} {elo0}");
            }
        }
    }

    #[test]
    fn a_true_hypothesis_is_rejected_about_once_in_twenty() {
        let (test, mut rng) = (Sprt { elo0: 0.0, elo1: 100.0 }, noughts_sdk::Rng(1));
        let wrong = (0..400).filter(|_| {
            let mut counts = [0; 3];
            loop {
                counts[rng.below(3)] += 1;
                if let Some(verdict) = test.judge(&counts).verdict {
                    break verdict;
                }
            }
        });
        assert!((8..=32).contains(&wrong.count()));
    }
}
