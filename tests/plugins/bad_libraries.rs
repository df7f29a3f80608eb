//! Each bad library gets a message with its file and the cause.

use crate::build::{RULES, STRATEGY, compile, edited};
use crate::support::Sandbox;

#[track_caller]
fn assert_refused(sandbox: &Sandbox, cause: &str) {
    sandbox.run("list --plugin bad.so").exits(2).complains(&["bad.so: ", cause]);
    sandbox.run("check bad.so").exits(1).complains(&["bad.so: ", cause]);
}

#[test]
fn files_that_are_no_plugin() {
    let sandbox = Sandbox::new();
    sandbox.run("list --plugin bad.so").exits(2).complains(&["bad.so: there is no such file"]);
    for text in [String::new(), "not a library\n".repeat(20)] {
        sandbox.write("bad.so", text);
        assert_refused(&sandbox, "cannot be loaded as a shared library");
    }
    compile(&sandbox, "bad.so", "int answer(void) { return 42; }");
    assert_refused(&sandbox, "does not export the entry `noughts_plugin`");

    compile(&sandbox, "whole.so", STRATEGY);
    sandbox.write("bad.so", &std::fs::read(sandbox.path().join("whole.so")).unwrap()[..2000]);
    assert_refused(&sandbox, "load");
}

#[test]
fn descriptors_that_are_wrong() {
    let sandbox = Sandbox::new();
    for (source, old, new, cause) in [
        (STRATEGY, "= NOUGHTS_VERSION", "= 2", "version 2, and this program has version 1"),
        (STRATEGY, "return &descriptor", "return NULL", "returned no plugin"),
        (
            STRATEGY,
            "return &descriptor",
            "return (void *)8",
            "segmentation fault while it was being loaded",
        ),
        (
            STRATEGY,
            "return &descriptor",
            "exit(0)",
            "exited with status 0 while it was being loaded",
        ),
        (STRATEGY, "free(player);", "void elsewhere(void); elsewhere();", "elsewhere"),
        (STRATEGY, ".choose = choose,", "", "no `choose` function"),
        (STRATEGY, ".strategy = &strategy,", "", "either rules or a strategy"),
        (STRATEGY, ".size = sizeof(noughts_strategy),", "", "`size` of 0"),
        (STRATEGY, "\"sample\"", "\"my bot\"", "use letters, digits"),
        (RULES, ".play = play,", "", "no `play` function"),
        (RULES, ".max_seats = 2", ".max_seats = 65", "2 to 65 seats"),
        (RULES, ".option_count = 1", ".option_count = 100000", "the limit is 256"),
        (RULES, ".options = options,", "", "no `options`"),
    ] {
        compile(&sandbox, "bad.so", &edited(source, old, new));
        assert_refused(&sandbox, cause);
    }
}

#[test]
fn games_that_are_out_of_range() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", "rules = 'sample'");
    for (old, new, cause) in [
        (".axes = 2", ".axes = 7", "gave 7 as their `axes`"),
        ("{side, side}", "{side, 100000}", "past the limit"),
        (".mark_count = 2", ".mark_count = 1", "1 marks for 2 seats"),
        (".key_size = offsetof(State, marks)", ".key_size = 500", "`key_size`"),
        ("= state->owners[cell] - 1u", "= 5", "gave mark 5"),
    ] {
        compile(&sandbox, "bad.so", &edited(RULES, old, new));
        sandbox
            .run("show game.toml --plugin bad.so --moves 1,1")
            .exits(1)
            .complains(&["bad.so", cause]);
        sandbox.run("check bad.so").exits(1).complains(&["bad.so: ", cause]);
    }
    compile(&sandbox, "bad.so", &edited(RULES, "state->marks % 2u", "state->marks"));
    sandbox
        .run("think game.toml mcts --plugin bad.so --nodes 500")
        .exits(1)
        .complains(&["bad.so: the rules gave the turn to seat 3"]);
}

#[test]
fn two_plugins_with_one_name() {
    let sandbox = Sandbox::new();
    compile(&sandbox, "a.so", STRATEGY);
    compile(&sandbox, "b.so", &edited(STRATEGY, "\"sample\"", "\"Sample\""));
    sandbox
        .run("list --plugin a.so --plugin b.so")
        .exits(2)
        .complains(&["a.so", "b.so", "`Sample`"]);
    sandbox.run("list --plugin a.so --plugin ./a.so").succeeds();
}

#[test]
fn bad_files_in_the_plugin_folder_do_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("home/plugins/a-text.so", "text");
    compile(
        &sandbox,
        "home/plugins/b-crash.so",
        "__attribute__((constructor)) void boom(void) { *(volatile int *)0 = 1; }",
    );
    compile(&sandbox, "home/plugins/c-good.so", STRATEGY);
    compile(&sandbox, "home/plugins/d-twin.so", STRATEGY);
    let run = sandbox.run("think 3x3 sample --time 20").succeeds().prints(&["sample plays"]);
    run.complains(&["a-text.so", "b-crash.so: it crashed", "d-twin.so"]);
    assert_eq!(
        sandbox.run("check 3x3 4x4 --games 1").succeeds().stderr.matches("a-text.so").count(),
        1
    );
}

#[test]
fn a_library_that_never_finishes_loading() {
    let sandbox = Sandbox::new();
    compile(
        &sandbox,
        "home/plugins/slow.so",
        "#include <unistd.h>\n__attribute__((constructor)) void nap(void) { for (;;) pause(); }",
    );
    sandbox.run("list").succeeds().complains(&["slow.so: it was still loading"]);
}
