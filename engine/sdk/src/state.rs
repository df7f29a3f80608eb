//! A position as the rules store it: a block of bytes that the caller owns.

use std::ops::{Deref, DerefMut};

/// The bytes of one position, rounded up to whole words. It derefs to `[u8]`.
#[derive(Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct State([u64]);

impl State {
    /// Reads these words as a state, with no copy.
    #[inline]
    pub fn from_words(words: &[u64]) -> &Self {
        // SAFETY: `State` is a transparent wrapper of `[u64]`.
        unsafe { &*(std::ptr::from_ref(words) as *const Self) }
    }

    /// As [`State::from_words`], for writing.
    #[inline]
    pub fn from_words_mut(words: &mut [u64]) -> &mut Self {
        // SAFETY: `State` is a transparent wrapper of `[u64]`.
        unsafe { &mut *(std::ptr::from_mut(words) as *mut Self) }
    }

    /// The same bytes as words, for bitboards.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// As [`State::words`], for writing.
    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

impl Deref for State {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        // SAFETY: the slice covers exactly the words, and every byte of a `u64` is initialised.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), size_of_val(&self.0)) }
    }
}

impl DerefMut for State {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: the slice covers exactly the words, and any bytes make a valid `u64`.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), size_of_val(&self.0)) }
    }
}

/// An owned [`State`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateBuf(Box<[u64]>);

impl StateBuf {
    /// A state of this many zero bytes, rounded up to whole words.
    pub fn zeroed(bytes: usize) -> Self {
        Self(vec![0; bytes.div_ceil(8)].into())
    }
}

impl From<&State> for StateBuf {
    fn from(state: &State) -> Self {
        Self(state.words().into())
    }
}

impl Deref for StateBuf {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        State::from_words(&self.0)
    }
}

impl DerefMut for StateBuf {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        State::from_words_mut(&mut self.0)
    }
}
