use serde_json::json;

use crate::{ADA_FIRST, LOSS, WIN, with_ada};

#[test]
fn a_game_between_newcomers_moves_both_as_glicko_2_does() {
    let sandbox = with_ada();
    sandbox.run("profiles add Bob").succeeds();
    sandbox
        .run_with_input("play -p @Ada -p @Bob", WIN)
        .succeeds()
        .prints(&["Ada's rating is 1662 (+162)."]);
    let profiles = sandbox.json("profiles");
    assert_eq!(profiles[0]["ratings"], json!({"3x3": {"rating": 1662, "deviation": 290}}));
    assert_eq!(profiles[1]["ratings"], json!({"3x3": {"rating": 1338, "deviation": 290}}));
}

#[test]
fn a_loss_to_a_weak_bot_costs_more_and_each_variant_has_its_own() {
    let sandbox = with_ada();
    for game in
        ["3x3 -p @Ada -p best", "4x4 -p @Ada -p best:skill=1", "4x4 --set line=3 -p @Ada -p human"]
    {
        sandbox.run_with_input(&format!("play {game}"), LOSS).succeeds();
    }
    let ratings = &sandbox.json("profiles")[0]["ratings"];
    let [strong, weak, guest] =
        ["3x3", "4x4", "4x4 line=3"].map(|it| ratings[it]["rating"].as_i64().unwrap());
    assert!(weak < guest && guest < strong && strong < 1500, "{ratings}");
}

#[test]
fn a_win_with_help_and_a_set_up_game_are_not_rated() {
    let sandbox = with_ada();
    sandbox.run_with_input(ADA_FIRST, format!("2,2\nundo\n{WIN}")).succeeds();
    sandbox.run_with_input(&format!("{ADA_FIRST} --moves 1,1"), "resign\n").succeeds();
    assert_eq!(sandbox.json("profiles")[0]["ratings"], json!({}));
}

#[test]
fn three_wins_in_a_row_are_announced_as_the_levels_are() {
    let run = with_ada().run_with_input(ADA_FIRST, WIN.repeat(11)).succeeds();
    let announced = run.stdout.lines().filter_map(|line| line.split_once(" wins in a row! "));
    assert_eq!(announced.map(|(count, _)| count).collect::<Vec<_>>(), ["3", "5", "7", "10"]);
}
