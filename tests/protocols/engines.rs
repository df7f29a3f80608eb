//! Outside programs that do something unusual, but nothing wrong.

use crate::support::Sandbox;

/// `cases` are those of a shell's `case`, for each command.
fn engine(cases: &str) -> Sandbox {
    let (sandbox, input) = (Sandbox::new(), "while read -r command rest");
    sandbox
        .write("e.sh", format!("{input}; do case $command in START) echo OK;; {cases} esac; done"));
    sandbox
}

fn think(limits: &str) -> String {
    format!("think gomoku 'gomocup:{limits},command=sh e.sh' --moves h8")
}

#[test]
fn an_engine_may_answer_info_with_unknown() {
    let sandbox = engine("TURN) echo 0,0;; *) echo UNKNOWN $command;;");
    assert_eq!(sandbox.json(&think("time=60,loading=60"))["move"], "a15");
}

#[test]
fn a_suggested_move_is_accepted_with_play() {
    let sandbox = engine("TURN) echo SUGGEST 1,0;; PLAY) echo $rest;;");
    assert_eq!(sandbox.json(&think("time=60,loading=60"))["move"], "b15");
    let endless = engine("TURN) yes SUGGEST 1,0;;");
    endless.run(&think("time=0.1")).exits(1).complains(&["ran out of time"]);
}

#[test]
fn only_the_first_move_has_the_time_for_loading() {
    let sandbox = engine("BEGIN*) sleep 1; echo 0,0;; TURN) sleep 5; echo 1,0;;");
    let play = "play gomoku -p 'gomocup:time=0.1,loading=60,command=sh e.sh' -p human --json";
    let run = sandbox.run_with_input(play, r#"{"command": "move", "move": "h8"}"#).succeeds();
    assert_eq!(run.events("moved").len(), 2);
    assert_eq!(run.events("ended")[0]["reason"], "forfeit");
}

/// The second move takes a second of CPU time, as several threads might in less on the wall clock.
#[cfg(target_os = "linux")]
#[test]
fn an_engine_has_the_cpu_time_of_the_threads_that_it_was_told_of() {
    let ticks = "read -r stat </proc/$$/stat; set -- $stat; [ $((${14} + ${15})) -lt 100 ]";
    let sandbox = engine(&format!(
        "BEGIN*|TURN) n=$((n + 1)); while [ $n = 2 ] && {{ {ticks}; }}; do :; done; echo $n,0;;"
    ));
    sandbox.write("last.lua", "return { choose = function(g) return g:moves()[#g:moves()] end }");
    let forfeits = |threads| {
        let bot = format!("'gomocup:name=e,time=0.6,threads={threads},loading=60,command=sh e.sh'");
        let standings = sandbox.json(&format!("arena gomoku {bot} last.lua --games 2 --jobs 1"));
        standings["players"][0]["forfeits"].clone()
    };
    assert_eq!([forfeits(4), forfeits(1)], [0, 2]);
}

#[test]
fn a_program_has_its_loading_time_again_to_exit() {
    let sandbox = Sandbox::new();
    let script = r#"while read -r line; do case $line in *'"event":"turn"'*)
        move=${line#*'"legal":["'}; echo "{\"command\":\"move\",\"move\":\"${move%%'"'*}\"}";;
        esac; done; sleep 1; printf x >>saved"#;
    sandbox.write("bot.sh", script);
    let bot = "'exec:time=60,loading=60,command=sh bot.sh'";
    for (command, saves) in [
        (format!("think 3x3 {bot}"), "x"),
        (format!("arena 3x3 {bot} random --games 2"), "xx"),
        (format!("play 3x3 -p {bot} -p random --json"), "x"),
        (format!("play 3x3 -p {bot} -p human --json"), "x"),
    ] {
        sandbox.write("saved", "");
        sandbox.run(&command).succeeds();
        assert_eq!(sandbox.read("saved"), saves, "{command}");
    }
}
