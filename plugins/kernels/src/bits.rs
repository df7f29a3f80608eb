//! Sets of small numbers, as words.

/// The bits that are set, the lowest first.
#[inline]
pub fn members(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    let (mut words, mut end, mut word) = (words.into_iter(), 0, 0u64);
    std::iter::from_fn(move || {
        while word == 0 {
            (word, end) = (words.next()?, end + 64);
        }
        let bit = end - 64 + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(bit)
    })
}
