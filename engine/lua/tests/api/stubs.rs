//! Checks that the editors' stubs and the reference are correct. The real names come from the error
//! for an unknown name, which lists them.

use std::collections::BTreeSet;

use noughts_sdk::{Options, Position, Rng};

use crate::support::*;

type Names = BTreeSet<String>;

fn stubbed(class: &str) -> Names {
    let (stubs, method) = (file("scripts/types/noughts.lua"), format!("function {class}:"));
    let methods = stubs.lines().filter_map(|line| line.strip_prefix(&method)?.split('(').next());
    let is_heading = |line: &&str| line.split([' ', ':']).take(2).eq(["---@class", class]);
    let body = stubs.lines().skip_while(|line| !is_heading(line)).skip(1);
    let fields = body.map_while(|line| line.strip_prefix("---@field ")?.split([' ', '?']).next());
    methods.chain(fields).filter(|name| !name.starts_with('[')).map(String::from).collect()
}

fn offered(message: &str) -> Names {
    let (_, list) = message.lines().next().unwrap().rsplit_once(" use ").expect(message);
    list.split('`').skip(1).step_by(2).map(String::from).collect()
}

fn offered_to_bots(body: &str) -> Names {
    offered(choice(&bot_with(body), &empty_3x3(), 1, 1).unwrap_err().message())
}

fn offered_to_rules(fields: &str) -> Names {
    let text = format!(
        "return {{ size = {{ 3 }}, moves = function() return {{ 1 }} end, play = print, outcome = print, {fields} }}"
    );
    let played = rules(&text, &Options::default())
        .and_then(|game| Position::start(&game)?.playout(&mut Rng(1), || true));
    offered(played.unwrap_err().message())
}

#[test]
fn the_stubs_and_the_docs_have_exactly_the_real_names() {
    let with_board = |class| &stubbed(class) | &stubbed("Board");
    let reference = file("docs/lua-api.md");
    for (stubs, real) in [
        (with_board("Game"), offered_to_bots("game:zzz()")),
        (stubbed("Move"), offered_to_bots("return game:moves()[1].zzz")),
        (stubbed("Report"), offered_to_bots("game:report({ zzz = 1 })")),
        (stubbed("Rules"), offered_to_rules("zzz = 1")),
        (stubbed("Option"), offered_to_rules("options = { a = { zzz = 1 } }")),
        (with_board("State"), offered_to_rules("moves = function(state) state:zzz() end")),
        (stubbed("MoveParts"), offered_to_rules("moves = function() return { { zzz = 1 } } end")),
        (stubbed("Outcome"), offered_to_rules("outcome = function() return { zzz = 1 } end")),
    ] {
        assert_eq!(stubs, real);
        for name in real {
            let forms = [
                format!("`{name}`"),
                format!(":{name}("),
                format!("`{name}("),
                format!(".{name}`"),
            ];
            assert!(
                forms.iter().any(|form| reference.contains(form)),
                "the reference lacks {name}"
            );
        }
    }
}

#[test]
fn a_bot_has_each_field_of_its_stub() {
    assert_eq!(stubbed("Bot").len(), 5);
    for field in stubbed("Bot") {
        let text = format!("return {{ choose = print, {field} = 5 }}");
        assert_has(
            thinker(&text, empty_3x3().game()).err().unwrap().message(),
            &[&format!("`{field}` must be")],
        );
    }
}
