//! Lines in UTF-8 or, once an editor or PowerShell has saved the file, UTF-16.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub(super) fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Self::Utf16Little,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Self::Utf16Big,
            _ => Self::Utf8,
        }
    }

    pub(super) fn newline(self) -> &'static [u8] {
        match self {
            Self::Utf8 => b"\n",
            Self::Utf16Little => b"\n\0",
            Self::Utf16Big => b"\0\n",
        }
    }

    pub(super) fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    pub(super) fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        let unit = match self {
            Self::Utf8 => {
                return str::from_utf8(bytes)
                    .map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
            }
            Self::Utf16Little => u16::from_le_bytes,
            Self::Utf16Big => u16::from_be_bytes,
        };
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units).into()
    }

    /// Reads through the next newline, or stops once `line` is longer than `limit`.
    pub(super) fn read_line(
        self,
        input: &mut impl BufRead,
        line: &mut Vec<u8>,
        limit: usize,
    ) -> io::Result<()> {
        let newline = self.newline();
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
}

/// A crash of the machine can leave zeros at the end of a file.
pub(super) fn trim(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0')
}
