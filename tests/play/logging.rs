//! `RUST_LOG`.

use crate::support::{Sandbox, assert_has};

fn log(filter: &str) -> String {
    Sandbox::new().shell(&format!("RUST_LOG='{filter}' noughts think 3x3 random")).succeeds().stderr
}

#[test]
fn it_takes_levels_and_targets() {
    for filter in ["debug", "DEBUG,", "noughts", "error, noughts=debug"] {
        assert_has(&log(filter), &["INFO", "DEBUG"]);
    }
    let info = log("info");
    assert!(info.contains("INFO") && !info.contains("DEBUG"), "{info}");
    for filter in ["", "off", "other=debug"] {
        assert_eq!(log(filter), "", "{filter}");
    }
}

#[test]
fn a_part_that_cannot_be_read_is_skipped_with_a_warning() {
    let warnings = ["`noughts=loud` in RUST_LOG", "`[search]=debug` in RUST_LOG", "INFO"];
    assert_has(&log("noughts=loud,[search]=debug,info"), &warnings);
}
