//! Gathers what a script writes into whole lines, for its host to print.

use super::{Call, Host};

/// The most bytes in one `print`.
const LONGEST_LINE: usize = 4096;

impl<H: Host> Call<'_, H> {
    /// Prints the lines that `text` ends, and keeps the rest.
    pub fn write(&self, text: &[u8]) {
        let mut parts = text.rsplitn(2, |&byte| byte == b'\n');
        let rest = parts.next().unwrap_or_default();
        parts.for_each(|lines| self.print(lines));
        self.keep(rest);
    }

    /// Prints `text` after whatever was written on this line.
    pub fn print(&self, text: &[u8]) {
        self.keep(text);
        let line = self.unfinished_line.take();
        let start = String::from_utf8_lossy(&line[..line.len().min(LONGEST_LINE)]);
        H::print(self, &if line.len() > LONGEST_LINE { start + "..." } else { start });
    }

    #[inline]
    pub(super) fn finish_line(&self) {
        if !self.unfinished_line.borrow().is_empty() {
            self.print(b"");
        }
    }

    /// One byte past the limit shows that the line was cut.
    fn keep(&self, text: &[u8]) {
        let mut line = self.unfinished_line.borrow_mut();
        let room = LONGEST_LINE + 1 - line.len();
        line.extend(&text[..text.len().min(room)]);
    }
}
