//! Earlier names of items that were only renamed.

#[deprecated(note = "renamed to `SaveListener`")]
pub type Keeper = crate::SaveListener;
#[deprecated(note = "renamed to `SaveSetup`")]
pub type KeeperSetup = crate::SaveSetup;
