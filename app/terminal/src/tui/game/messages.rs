//! The messages so far: news for the panel, scripts' output, and a log of both.

use noughts_core::Notice;

const MOST_ENTRIES: usize = 500;
const MOST_NEWS: usize = 130;
const LONGEST_ENTRY: usize = 4000;

pub(super) struct News {
    pub text: String,
    pub is_failure: bool,
    /// The panel has shown it.
    pub seen: bool,
}

#[derive(Default)]
pub(super) struct MessageLog {
    pub news: Vec<News>,
    pub output: Vec<String>,
    pub log: Vec<String>,
}

impl MessageLog {
    pub(super) fn note(&mut self, notice: &Notice) {
        match notice {
            Notice::Output { player, text } => {
                let text = cut(text.trim_end());
                self.record(&format!("[{player}] {text}"));
                keep(&mut self.output, text, MOST_ENTRIES);
            }
            Notice::Info(text) | Notice::Failed(text) => {
                self.record(text);
                let (text, is_failure) = (cut(text), matches!(notice, Notice::Failed(_)));
                self.news.retain(|news| news.text != text);
                keep(&mut self.news, News { text, is_failure, seen: false }, MOST_NEWS);
            }
            _ => {}
        }
    }

    /// Adds to the log alone.
    pub(super) fn record(&mut self, text: &str) {
        keep(&mut self.log, cut(text), MOST_ENTRIES);
    }

    pub(super) fn forget_seen(&mut self) {
        self.news.retain(|news| !news.seen);
    }
}

fn cut(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_ENTRY);
    format!("{}{}", &text[..end], if end < text.len() { "..." } else { "" })
}

fn keep<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}
