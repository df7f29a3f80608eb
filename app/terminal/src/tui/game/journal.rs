//! What has been said on the bus: news for the panel, scripts' output, and a log of both.

use std::collections::VecDeque;

use noughts_core::Notice;

const MOST_ENTRIES: usize = 500;
const MOST_NEWS: usize = 130;
const LONGEST_ENTRY: usize = 4000;

pub(super) struct News {
    pub text: String,
    pub is_failure: bool,
    seen: bool,
}

#[derive(Default)]
pub(super) struct Journal {
    news: VecDeque<News>,
    output: VecDeque<String>,
    log: VecDeque<String>,
}

impl Journal {
    pub(super) fn note(&mut self, notice: &Notice) {
        match notice {
            Notice::Output { player, text } => {
                let text = cut(text.trim_end());
                self.record(&format!("[{player}] {text}"));
                keep(&mut self.output, text, MOST_ENTRIES);
            }

            Notice::Info(text) => self.announce(text, false),
            Notice::Failed(text) => self.announce(text, true),
            _ => {}
        }
    }

    fn announce(&mut self, text: &str, is_failure: bool) {
        self.record(text);
        let text = cut(text);
        self.news.retain(|news| news.text != text);
        keep(&mut self.news, News { text, is_failure, seen: false }, MOST_NEWS);
    }

    /// Adds to the log alone.
    pub(super) fn record(&mut self, text: &str) {
        keep(&mut self.log, cut(text), MOST_ENTRIES);
    }

    pub(super) fn news(&self) -> impl DoubleEndedIterator<Item = &News> {
        self.news.iter()
    }

    pub(super) fn mark_seen(&mut self) {
        self.news.iter_mut().for_each(|news| news.seen = true);
    }

    pub(super) fn forget_seen(&mut self) {
        self.news.retain(|news| !news.seen);
    }

    /// Each text, and whether it is a failure.
    pub(super) fn unseen(&self) -> impl Iterator<Item = (&str, bool)> {
        self.news().filter(|news| !news.seen).map(|news| (news.text.as_str(), news.is_failure))
    }

    pub(super) fn output(&self) -> Vec<&str> {
        self.output.iter().map(String::as_str).collect()
    }

    pub(super) fn log(&self) -> String {
        match self.log.iter().map(String::as_str).collect::<Vec<_>>() {
            entries if entries.is_empty() => "There are none yet.".to_owned(),
            entries => entries.join("\n"),
        }
    }
}

fn cut(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_ENTRY);
    format!("{}{}", &text[..end], if end < text.len() { "..." } else { "" })
}

fn keep<T>(queue: &mut VecDeque<T>, item: T, most: usize) {
    if queue.len() == most {
        queue.pop_front();
    }
    queue.push_back(item);
}
