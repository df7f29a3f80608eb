use noughts_core::{Error, Listener, Publisher, Result};

pub(super) struct Recorder;

impl Recorder {
    pub(super) fn new(_: &std::path::Path, _: Publisher) -> Result<Self> {
        Err(Error::bad_input("`--record` is not built yet"))
    }
}

impl Listener for Recorder {}
