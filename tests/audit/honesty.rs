//! Bots that draw random numbers or keep state get no false verdict.

use serde_json::json;

use crate::bots::{audit, losing_game, with_bot};
use crate::support::{Sandbox, assert_has};

#[test]
fn a_bot_without_luck_or_state_needs_one_seed() {
    let verdict = audit(&with_bot("return perfect(game)"), "3x3 bot.lua --seed 7");
    let found =
        ["unbeatable", "random", "seeds", "merged", "fresh"].map(|key| verdict[key].clone());
    assert_eq!(found, [json!(true), json!(false), json!([7]), json!(false), json!(false)]);
}

#[test]
fn a_random_bot_is_tried_with_several_seeds() {
    let sandbox = Sandbox::new();
    let verdict = audit(&sandbox, "3x3 minimax --seed 7 --time 60");
    assert_eq!((&verdict["random"], verdict["seeds"].as_array().unwrap().len()), (&json!(true), 5));
    sandbox.run("audit 3x3 random --seed 7").exits(1).prints(&["draws random numbers", "seed 7"]);
}

#[test]
fn a_slip_that_needs_another_seed_is_found() {
    let sandbox = with_bot(
        "if #game:moves() == 8 and math.random(2) == 1 then return worst(game) end return perfect(game)",
    );
    let is_lucky = |seed: &u64| {
        audit(&sandbox, &format!("3x3 bot.lua --seed {seed} --seeds 1"))["unbeatable"] == true
    };
    let lucky = (1..20).find(is_lucky).unwrap();
    let verdict = audit(&sandbox, &format!("3x3 bot.lua --seed {lucky}"));
    assert_eq!((&verdict["unbeatable"], &verdict["random"]), (&json!(false), &json!(true)));
    assert!(!is_lucky(&verdict["seed"].as_u64().unwrap()));
}

#[test]
fn state_that_is_only_wrong_when_shared_is_no_loss() {
    for fault in ["return worst(game)", "error('the game went backwards')"] {
        let body = format!(
            "if #game:moves() >= left then {fault} end left = #game:moves() return perfect(game)"
        );
        let verdict = audit(&with_bot(&body), "3x3 bot.lua --moves '1,1 0,0'");
        assert_eq!(
            (&verdict["unbeatable"], &verdict["fresh"]),
            (&json!(true), &json!(true)),
            "{verdict}"
        );
        assert_has(&verdict["assumptions"].to_string(), &["keeps state"]);
    }
}

#[test]
fn state_that_sharing_hides_is_a_loss() {
    // It slips only straight after its first move, where a shared copy is seldom asked.
    let body = "if left == 8 and #game:moves() == 6 then return worst(game) end
        left = #game:moves() return perfect(game)";
    assert_eq!(losing_game(&audit(&with_bot(body), "3x3 bot.lua --only-seat 2")).len(), 5);
}

#[test]
fn a_program_with_its_own_dice_loses_a_real_game() {
    let sandbox = Sandbox::new();
    let program = r#"while read -r line; do case $line in *'"event":"turn"'*)
legal=${line#*'"legal":['}
echo "{\"command\":\"move\",\"move\":$(echo "${legal%%]*}" | sed 's/","/"\n"/g' | shuf -n 1)}";; esac; done"#;
    sandbox.write("dice.sh", program);
    let verdict = audit(&sandbox, "3x3 'exec:time=60,loading=60,command=sh dice.sh'");
    let end = sandbox.json(&format!("show 3x3 --moves '{}'", losing_game(&verdict).join(" ")));
    assert_eq!(end["outcome"]["winners"], json!([3 - verdict["seat"].as_u64().unwrap()]));
    assert_has(&verdict["assumptions"].to_string(), &["vary even with one seed"]);
}
