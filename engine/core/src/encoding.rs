//! UTF-8 or, once an editor or PowerShell has saved the file, UTF-16.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Self::Utf16Little,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Self::Utf16Big,
            _ => Self::Utf8,
        }
    }

    pub fn newline(self) -> &'static [u8] {
        match self {
            Self::Utf8 => b"\n",
            Self::Utf16Little => b"\n\0",
            Self::Utf16Big => b"\0\n",
        }
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// Damage becomes the replacement character.
    pub fn decode_lossily(self, bytes: &[u8]) -> Cow<'_, str> {
        match self {
            Self::Utf8 => {
                str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
            }
            _ => String::from_utf16_lossy(&self.units(bytes)).into(),
        }
    }

    fn units(self, bytes: &[u8]) -> Vec<u16> {
        let unit = if self == Self::Utf16Big { u16::from_be_bytes } else { u16::from_le_bytes };
        bytes.as_chunks().0.iter().copied().map(unit).collect()
    }
}

/// The text of a file, whatever its byte-order mark and line endings.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let text = match Encoding::of(bytes) {
        Encoding::Utf8 => str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8 text; save the file as UTF-8")
        })?,
        wide => String::from_utf16(&wide.units(bytes))
            .ok()
            .filter(|_| bytes.len().is_multiple_of(2))
            .ok_or("it is damaged UTF-16 text; save the file as UTF-8")?,
    };
    if text.starts_with(['\0', '\u{feff}']) && text.chars().take(3).any(|c| c == '\0') {
        return Err("it is neither UTF-8 nor UTF-16 text; save the file as UTF-8".to_owned());
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
