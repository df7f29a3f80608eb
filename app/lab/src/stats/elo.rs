//! Logistic Elo, its 95% interval and the likelihood of superiority.

/// The normal distribution has 95% of its weight within this many standard deviations.
const Z_95: f64 = 1.959_963_984_540_054;

/// Independent scores from 0 to 1: those of games, or the means of rounds that share an opening.
#[derive(Clone, Copy, Debug, Default)]
pub struct Samples {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Samples {
    /// `counts` are of evenly spaced scores, the first being 0 and the last 1.
    pub fn add(&mut self, counts: &[u64]) {
        for (index, &count) in counts.iter().enumerate() {
            let (score, count) = (index as f64 / (counts.len() - 1) as f64, count as f64);
            self.count += count;
            self.sum += count * score;
            self.squares += count * score * score;
        }
    }

    /// `None` until two samples differ, since nothing is known of their spread before.
    fn standard_error(&self) -> Option<f64> {
        let variance = self.squares / self.count - (self.sum / self.count).powi(2);
        (variance > 1e-14).then(|| (variance / self.count).sqrt())
    }
}

/// Each figure is finite, or else `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rating {
    pub elo: Option<f64>,
    /// The ends of the 95% interval.
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// The likelihood that the true Elo is above 0.
    pub los: Option<f64>,
}

impl Rating {
    pub fn new(score: f64, samples: &Samples) -> Self {
        let error = samples.standard_error();
        Self {
            elo: elo(score),
            low: error.and_then(|error| elo(score - Z_95 * error)),
            high: error.and_then(|error| elo(score + Z_95 * error)),
            los: error.map(|error| libm::erfc((0.5 - score) / error / 2f64.sqrt()) / 2.0),
        }
    }

    /// Half the width of the interval.
    pub fn error(&self) -> Option<f64> {
        Some((self.high? - self.low?) / 2.0)
    }
}

fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(counts: &[u64]) -> Rating {
        let mut samples = Samples::default();
        samples.add(counts);
        Rating::new(samples.sum / samples.count, &samples)
    }

    fn shown(rating: Rating) -> String {
        let (elo, error, los) = (rating.elo.unwrap(), rating.error().unwrap(), rating.los.unwrap());
        format!("{elo:.2} {error:.2} {:.2}", los * 100.0)
    }

    #[test]
    fn games_and_pairs_give_the_figures_of_fastchess() {
        assert_eq!(shown(rate(&[96, 111, 136])), "40.70 30.43 99.60");
        assert_eq!(shown(rate(&[332, 433, 498, 333, 334])), "-8.64 10.33 5.05");
    }

    #[test]
    fn what_is_not_finite_is_left_out() {
        assert_eq!(rate(&[0, 0, 0]), Rating::default());
        assert_eq!(rate(&[0, 0, 6]), Rating::default());
        assert_eq!(rate(&[0, 9, 0]), Rating { elo: Some(0.0), ..Rating::default() });
        let lopsided = rate(&[1, 1, 8]);
        assert!(lopsided.low.is_some() && lopsided.high.is_none() && lopsided.error().is_none());
    }
}
