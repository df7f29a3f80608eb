//! The learners that we ship.

use crate::support::Sandbox;

#[test]
fn temporal_difference_learns_to_be_unbeatable() {
    let sandbox = Sandbox::new();
    let audit =
        || sandbox.run("audit 3x3 temporal-difference --seed 1 --json").json_lines().remove(0);
    assert_eq!(audit()["unbeatable"], false);
    sandbox.run("train 3x3 temporal-difference --games 10000 --seed 1").succeeds();
    assert!(sandbox.path().join("home/temporal-difference.memory").is_file());
    assert_eq!(audit()["unbeatable"], true);
}

#[test]
fn matchboxes_and_a_new_learner_get_better() {
    let sandbox = Sandbox::new();
    sandbox.run("new bot student --learn").succeeds().prints(&["noughts train"]);
    sandbox.run("check student.lua").succeeds();
    for bot in ["matchboxes", "student.lua"] {
        let trained =
            sandbox.json(&format!("train 3x3 {bot} --against random --games 3000 --seed 1"));
        let score = |stretch: usize| trained["curve"][stretch]["score"].as_f64().unwrap();
        assert!(score(9) > score(0) + 0.1, "{trained}");
    }
}

#[test]
fn both_learn_every_variant_and_then_play_it() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json("list");
    let stock =
        listed["variants"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    for variant in stock.chain(["4x4 --set players=3"]) {
        for bot in ["matchboxes", "temporal-difference"] {
            let flags = "--seed 1 --time 10";
            let trained = sandbox.json(&format!("train {variant} {bot} --games 1 {flags}"));
            assert!(trained["memory"].is_string(), "{trained}");
            sandbox.run(&format!("think {variant} {bot} {flags}")).succeeds();
        }
    }
}
