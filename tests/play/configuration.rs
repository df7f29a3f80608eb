use crate::support::Sandbox;

#[test]
fn a_mistake_in_a_variant_has_its_line_and_a_suggestion() {
    let cases: &[(&str, &[&str])] = &[
        ("[options]\nsize = [3, 3]\ngravty = true", &["v.toml:4", "did you mean `gravity`?"]),
        ("titel = \"x\"", &["v.toml:2", "did you mean `title`?"]),
        ("size = [3, 3]", &["v.toml:2", "below a line `[options]`"]),
        ("[options]\nsize = [3, 3]\nplayers = 3", &["v.toml:4", "above the line `[options]`"]),
        ("[options]\nsize = [3, 3]\nline = \"three\"", &["v.toml:4", "whole number"]),
        ("[options]\nsize = 3", &["v.toml:3", "such as [3, 3]"]),
        ("[options]\nsize = [3, 0]", &["v.toml:3", "from 1"]),
        ("[options]\nsize = []", &["v.toml:3", "1 to 6 axes"]),
        ("[options]\nsize = [2, 2, 2, 2, 2, 2, 2]", &["v.toml:3", "1 to 6 axes"]),
        ("[options]\nsize = [3, 3]\nline = 4", &["v.toml:4", "fits nowhere", "3 or less"]),
        ("players = 5\n[options]\nsize = [2, 2]", &["v.toml:4", "5 seats", "4 free cells"]),
        ("players = { min = 4, max = 3 }", &["v.toml:2", "more than `max`"]),
        ("players = 65", &["v.toml:2", "2 to 64"]),
        ("notation = \"letters\"\n[options]\nsize = [3, 3, 3]", &["v.toml:2", "two axes"]),
        ("notation = \"chess\"", &["v.toml:2", "\"row-col\""]),
        ("[options]\nsize = [3, 3]\nblocked = [\"4,1\"]", &["v.toml:4", "off the board"]),
        (
            "[options]\nsize = [16384, 16384, 16384, 16384, 16384, 16384]",
            &["v.toml:3", "16384 cells"],
        ),
        ("[options]\nsize = [3, 99999999999999999999]", &["v.toml:3", "too large"]),
        ("title = “Mine”", &["v.toml:2", "straight quotes"]),
        ("", &["v.toml:1", "needs a `size`"]),
    ];
    let sandbox = Sandbox::new();
    for (rest, complaints) in cases {
        sandbox.write("v.toml", format!("rules = \"grid\"\n{rest}\n"));
        sandbox.run("show v.toml").exits(2).complains(complaints);
    }
}

#[test]
fn an_unknown_name_lists_the_near_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("v.toml", "rules = \"gird\"\n");
    sandbox.run("show conect4").exits(2).complains(&["`connect4`"]);
    sandbox.run("show v.toml").exits(2).complains(&["v.toml:1", "`grid`"]);
    sandbox.run("show v").exits(2).complains(&["`v.toml`"]);
    sandbox.run("show 3x3 --set lien=3").exits(2).complains(&["--set", "`line`"]);
    sandbox.run("play -p minmax").exits(2).complains(&["`minimax`"]);
    sandbox.run("think 3x3 mcts:node=5").exits(2).complains(&["`nodes`"]);
    sandbox.run("play -p gone.lua").exits(2).complains(&["gone.lua", "no such file"]);
    sandbox.run("play -p human -p human -p human").exits(2).complains(&["2 players, not 3"]);
}

#[test]
fn the_largest_board_is_played_and_a_larger_one_refused() {
    let sandbox = Sandbox::new();
    assert!(sandbox.json("think gomoku random --set size=128x128")["move"].is_string());
    sandbox.run("show gomoku --set size=129x128").exits(2).complains(&["16384 cells"]);
}

#[test]
fn the_users_settings_override_the_defaults() {
    let sandbox = Sandbox::new();
    sandbox.write("home/noughts.toml", "[play]\nvariant = \"connect4\"\nopponent = \"random\"\n");
    let started = &sandbox.run("play --json").succeeds().events("started")[0];
    assert_eq!(
        (&started["variant"], &started["players"][1]),
        (&"connect4".into(), &"random".into())
    );
}

#[test]
fn a_mistake_in_the_settings_has_its_line() {
    let cases: &[(&str, &[&str])] = &[
        ("[play]\noponent = \"easy\"", &["noughts.toml:2", "`opponent`"]),
        ("opponent = \"easy\"", &["noughts.toml:1", "`[play]`"]),
        ("[play]\nvariant = 4", &["noughts.toml:2", "text in quotes"]),
        ("[play]\n\nopponent = \"eazy\"", &["noughts.toml:3", "`easy`"]),
        ("[play]\nui = \"fancy\"", &["noughts.toml:2", "plain"]),
        ("[levels]\nadvanced = 3", &["noughts.toml:2", "more wins"]),
    ];
    let sandbox = Sandbox::new();
    for (settings, complaints) in cases {
        sandbox.write("home/noughts.toml", settings);
        sandbox.run("play").exits(2).complains(complaints);
    }
}

#[test]
fn a_downloaded_file_cannot_load_native_code() {
    let sandbox = Sandbox::new();
    std::fs::copy(crate::support::stock_library("random"), sandbox.path().join("mine.so")).unwrap();
    sandbox.write("v.toml", "rules = \"mine.so\"\n");
    sandbox.write("bot.toml", "strategy = \"mine.so\"\n");
    sandbox.write("home/bots/own.toml", "strategy = \"../../mine.so\"\n");
    sandbox.run("show v.toml").exits(2).complains(&["v.toml:1", "--plugin"]);
    sandbox.run("think 3x3 bot.toml").exits(2).complains(&["bot.toml:1", "your own"]);
    sandbox.run("think 3x3 own").succeeds();
}
