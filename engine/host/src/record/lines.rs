//! The lines of a file in any encoding.

use std::io::{self, BufRead, Read};

use noughts_core::encoding::Encoding;

/// Reads through the next newline, or stops once `line` is longer than `limit`.
pub(super) fn read_line(
    encoding: Encoding,
    input: &mut impl BufRead,
    line: &mut Vec<u8>,
    limit: usize,
) -> io::Result<()> {
    let newline = encoding.newline();
    line.clear();
    while line.len() <= limit && !line.ends_with(newline) {
        if input.take((limit + 1 - line.len()) as u64).read_until(b'\n', line)? == 0 {
            break;
        }
        // That byte may have been the first half of a UTF-16 unit.
        input.take((line.len() % newline.len()) as u64).read_to_end(line)?;
    }
    Ok(())
}

/// A crash of the machine can leave zeros at the end of a file.
pub(super) fn trim(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0')
}
