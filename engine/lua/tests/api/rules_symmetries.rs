//! What `symmetries` declares.

use noughts_sdk::{Options, Result};

use crate::support::*;

fn count(fields: &str) -> Result<usize> {
    let text = format!(
        "return {{ size = {{ 3, 3 }}, outcome = function() end, symmetries = 'all',\n{fields} }}"
    );
    Ok(rules(&text, &Options::default())?.symmetries()?.unwrap().len())
}

#[test]
fn all_means_those_that_keep_what_is_declared() {
    for (fields, expected) in [
        ("", 8),
        ("size = { 4, 3 }", 4),
        ("size = { 3, 3, 3 }", 48),
        ("wrap = true", 72),
        ("gravity = true", 2),
        ("blocked = { 1 }", 2),
        ("lines = { { 1, 2, 3 }, { 7, 8, 9 } }", 4),
        ("start = function(state) state:place(1, 1) state:place(9, 2) end", 2),
        ("size = { 2, 3, 3 }, within_boards = true", 128),
        ("size = { 3, 3, 3 }, within_boards = true", 3072),
        ("size = { 1000, 3, 3 }, within_boards = true", 128),
    ] {
        assert_eq!(count(fields).unwrap(), expected, "{fields}");
    }
}

#[test]
fn functions_generate_a_group() {
    assert_eq!(count("symmetries = { function(x, y) return 4 - y, x end }").unwrap(), 4);
    assert_eq!(count("symmetries = {}").unwrap(), 1);
}

#[test]
fn a_wrong_declaration_is_explained() {
    for (value, expected) in [
        ("true", "is \"all\", or a list of functions"),
        ("{ mirror = true }", "is \"all\", or a list of functions"),
        ("{ 'mirror' }", "not the text `mirror`"),
        ("{ function(x) return x end }", "rules.lua:2: a symmetry maps 1,1 to no cell. On axis 2"),
        ("{ function(x, y) return 3 - x, y end }", "from 1 to 3, not 0"),
        ("{ function(x) return x, 1 end }", "takes both 1,1 and 1,2 to 1,1"),
    ] {
        assert_has(count(&format!("symmetries = {value}")).unwrap_err().message(), &[expected]);
    }
}
