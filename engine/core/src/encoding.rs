//! Turns bytes into text. They are UTF-8, unless a byte-order mark says that they are UTF-16.

use std::io::{self, BufRead, ErrorKind};

use encoding_rs::{Decoder, Encoding, UTF_8};

/// The limit for a line that a person types, or that a program sends in place of a person.
pub const MAX_TYPED_BYTES: usize = 64 << 10;
/// Input that goes on for this long without a line ending is taken to be endless.
const MAX_SKIPPED_BYTES: usize = 64 << 20;

/// The text of a whole file, with LF line endings.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, encoding, is_invalid) = UTF_8.decode(bytes);
    check_no_zeros(&text)?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_invalid {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let (line, name) = (before.split('\n').count(), encoding.name());
        return Err(format!("line {line} is not {name} text; save the file as UTF-8"));
    }
    Ok(without_mark(&text).to_owned())
}

/// UTF-32, and UTF-16 without its mark, decode without an error but begin with zeros.
pub fn check_no_zeros(text: &str) -> Result<(), &'static str> {
    match text.chars().take(3).any(|c| c == '\0') {
        true => Err("it is not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8"),
        false => Ok(()),
    }
}

/// A byte-order mark can also begin a later line, where files were joined.
pub fn without_mark(line: &str) -> &str {
    line.trim_start_matches('\u{feff}')
}

pub enum Line {
    /// Without its ending. Invalid bytes have become the replacement character.
    Text(String),
    /// The start of a line that is past the limit. The next read skips the rest.
    TooLong(String),
    End,
}

/// Reads lines that end in LF, CRLF or CR. It never waits for more input than the next line.
pub struct LineReader<R> {
    input: R,
    limit: usize,
    decoder: Decoder,
    /// Decoded text, of which the first `used` bytes have been read.
    buffer: String,
    used: usize,
    /// What ended the last line.
    ending: Option<u8>,
    /// The line so far, which a read that would block leaves for the next.
    line: String,
    in_long_line: bool,
    saw_invalid_bytes: bool,
}

impl<R: BufRead> LineReader<R> {
    /// `limit` is in bytes of UTF-8.
    pub fn new(input: R, limit: usize) -> Self {
        Self {
            input,
            limit,
            decoder: UTF_8.new_decoder(),
            buffer: String::new(),
            used: 0,
            ending: None,
            line: String::new(),
            in_long_line: false,
            saw_invalid_bytes: false,
        }
    }

    /// Endless input is an error of the kind [`ErrorKind::InvalidData`].
    pub fn read(&mut self) -> io::Result<Line> {
        if self.in_long_line && self.scan(MAX_SKIPPED_BYTES, false)? > MAX_SKIPPED_BYTES {
            let size = MAX_SKIPPED_BYTES >> 20;
            let why = format!("the input has no line ending in {size} MiB; send lines of text");
            return Err(io::Error::new(ErrorKind::InvalidData, why));
        }
        self.in_long_line = false;
        let (length, mut line) = (self.scan(self.limit, true)?, std::mem::take(&mut self.line));
        if length > self.limit {
            self.in_long_line = self.ending.is_none();
            line.truncate(line.floor_char_boundary(self.limit));
            return Ok(Line::TooLong(line));
        }
        line.drain(..line.len() - without_mark(&line).len());
        Ok(if length == 0 && self.ending.is_none() { Line::End } else { Line::Text(line) })
    }

    pub fn input(&self) -> &R {
        &self.input
    }

    /// Known once a line has been read.
    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.encoding()
    }

    /// Whether the last line had its ending.
    pub fn line_was_complete(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether `line`, which was just read, had bytes that are not valid in the encoding.
    pub fn is_invalid(&self, line: &str) -> bool {
        self.saw_invalid_bytes && line.contains(char::REPLACEMENT_CHARACTER)
    }

    /// Reads until the line ends or is past `limit`, and returns its length.
    fn scan(&mut self, limit: usize, keep: bool) -> io::Result<usize> {
        // This may fail and be tried again, so it comes before the last ending is forgotten.
        let has_more = self.fill()?;
        let (mut after_cr, mut length) = (self.ending.take() == Some(b'\r'), self.line.len());
        while has_more && self.ending.is_none() && length <= limit && self.fill()? {
            let rest = &self.buffer[self.used..];
            if std::mem::take(&mut after_cr) && rest.starts_with('\n') {
                self.used += 1;
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            self.line.push_str(if keep { &rest[..end] } else { "" });
            self.ending = rest.as_bytes().get(end).copied();
            self.used += end + usize::from(self.ending.is_some());
            length += end;
        }
        Ok(length)
    }

    /// False at the end of the input. A character that is cut short there is dropped.
    fn fill(&mut self) -> io::Result<bool> {
        while self.used == self.buffer.len() {
            let bytes = match self.input.fill_buf() {
                Ok([]) => return Ok(false),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result?,
            };
            self.used = 0;
            self.buffer.clear();
            self.buffer.reserve(64 << 10);
            let (_, count, invalid) = self.decoder.decode_to_string(bytes, &mut self.buffer, false);
            self.saw_invalid_bytes |= invalid;
            self.input.consume(count);
        }
        Ok(true)
    }
}
