//! Counts different games exactly, in little more than eight bytes for each.

#[derive(Default)]
pub(super) struct Distinct {
    sorted: Vec<u64>,
    /// Not yet among `sorted`, but perhaps here more than once.
    fresh: Vec<u64>,
}

impl Distinct {
    pub(super) fn insert(&mut self, hash: u64) {
        self.fresh.push(hash);
        if self.fresh.len() > self.sorted.len() / 8 + 64 {
            self.merge();
        }
    }

    pub(super) fn count(&self) -> u64 {
        (self.sorted.len() + self.unseen(self.fresh.clone()).len()) as u64
    }

    fn unseen(&self, mut unseen: Vec<u64>) -> Vec<u64> {
        unseen.sort_unstable();
        unseen.dedup();
        let mut seen = self.sorted.iter().peekable();
        unseen.retain(|hash| {
            while seen.next_if(|&old| old < hash).is_some() {}
            seen.peek() != Some(&hash)
        });
        unseen
    }

    /// In place, from the end.
    fn merge(&mut self) {
        let fresh = std::mem::take(&mut self.fresh);
        let (mut unseen, mut old) = (self.unseen(fresh), self.sorted.len());
        self.sorted.resize(old + unseen.len(), 0);
        while let Some(&hash) = unseen.last() {
            let place = old + unseen.len() - 1;
            if old > 0 && self.sorted[old - 1] > hash {
                old -= 1;
                self.sorted[place] = self.sorted[old];
            } else {
                self.sorted[place] = hash;
                unseen.pop();
            }
        }
        self.fresh = unseen;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_set() {
        let (mut distinct, mut set, mut rng) =
            (Distinct::default(), HashSet::new(), noughts_sdk::Rng(7));
        for _ in 0..2000 {
            let hash = rng.below(1000) as u64;
            distinct.insert(hash);
            set.insert(hash);
            assert_eq!(distinct.count(), set.len() as u64);
        }
    }
}
