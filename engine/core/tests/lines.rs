//! Lines read the same however their bytes arrive.

use std::io::BufReader;

use noughts_core::encoding::{Line, LineReader};

#[test]
fn lines_do_not_depend_on_the_encoding_or_on_the_size_of_reads() {
    let text = "\u{feff}Zoë\r\n\r\n星\r12345678\n123456789\r\n🙂\n\nend";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 3] = [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for bytes in forms {
        for size in 1..=bytes.len() {
            let mut reader = LineReader::new(BufReader::with_capacity(size, &bytes[..]), 8);
            let lines = std::iter::from_fn(|| match reader.read().unwrap() {
                Line::Text(text) => Some(text),
                Line::TooLong(start) => Some(start + "..."),
                Line::End => None,
            });
            assert_eq!(lines.collect::<Vec<_>>().join("|"), "Zoë||星|12345678|12345678...|🙂||end");
        }
    }
}
