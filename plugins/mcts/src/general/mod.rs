//! Guided search under rules that promise nothing, such as a script's. Every proof comes from
//! playing the rules. Their lines and their estimates only say where to look.

mod lines;
mod playout;
mod puct;
mod safety;
mod trial;
mod wins;

pub(crate) use lines::LineGuide;
pub(crate) use puct::Puct;
pub(crate) use safety::first_safe;
pub(crate) use trial::guide_for;
pub(crate) use wins::Wins;
