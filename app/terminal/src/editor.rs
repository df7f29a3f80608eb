//! Line editing and history, where a person types at a terminal.

use noughts_core::Command;
use noughts_platform::terminal::Modes;
use parking_lot::Mutex;
use rustyline::DefaultEditor;

use crate::lines::{self, Line};

/// What has been written since the last newline. The editor draws it again as its prompt.
static PROMPT: Mutex<String> = Mutex::new(String::new());
/// Those of the terminal before the line that is being edited.
static MODES: Mutex<Option<Modes>> = Mutex::new(None);

pub(crate) fn note_output(text: &str) {
    let mut prompt = PROMPT.lock();
    match text.rsplit_once('\n') {
        Some((_, rest)) => rest.clone_into(&mut prompt),
        None => prompt.push_str(text),
    }
}

/// `None` if lines cannot be edited here.
pub(crate) fn read_line() -> Option<Line> {
    static EDITOR: Mutex<Option<DefaultEditor>> = Mutex::new(None);
    let mut editor = Some(EDITOR.lock()).filter(|_| crate::tui::is_capable())?;
    let config = rustyline::Config::builder().auto_add_history(true).bracketed_paste(false).build();
    *editor = editor.take().or_else(|| DefaultEditor::with_config(config).ok());
    let (editor, prompt) = (editor.as_mut()?, std::mem::take(&mut *PROMPT.lock()));
    *MODES.lock() = Modes::now().ok();
    let line = editor.readline(&prompt);
    *MODES.lock() = None;
    Some(line.map(|text| text.trim().to_owned()).map_err(|_| Command::Quit))
}

/// For a program that ends while a line is being edited.
pub(crate) fn abandon_line() {
    if let Some(modes) = MODES.lock().take() {
        modes.restore();
        let _ = lines::write("\n");
    }
}
