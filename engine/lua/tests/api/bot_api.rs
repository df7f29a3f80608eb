use noughts_sdk::{FaultKind, Options, Rng, Value};

use crate::support::*;

#[test]
fn the_basic_calls() {
    let body = r#"
        local centre = game:parse("2,2")
        print(#game:moves(), game:turn(), game:over(), game:name(centre), centre, "at " .. centre)
        print(centre == game:moves()[5], ({ [centre] = "key" })[game:move_at(2, 2)], type(centre))
        for _, name in ipairs({ "1,1", "1,2", "2,1", "2,2", "3,1" }) do game:play(game:parse(name)) end
        print(#game:moves(), game:turn(), game:over(), game:score(1), game:score(2))
        game:undo()
        print(game:turn(), (game:parse("1,1")), table.unpack(game:history()))
        for _ = 1, 4 do game:undo() end"#;
    assert_eq!(
        printed(&empty_3x3(), body),
        "9\t1\tfalse\t2,2\t2,2\tat 2,2\ntrue\tkey\tuserdata\n0\tnil\ttrue\t1\t-1\n1\tnil\t1,1\t1,2\t2,1\t2,2"
    );
}

#[test]
fn cells_and_lines() {
    let position = after(&grid(&size(&[4, 4, 4, 4])), "1,2,3,4 1,1,1,1");
    let body = "
        local cell = game:cell(1, 2, 3, 4)
        print(game:cell_count(), #game:size(), game:seats(), game:cell(5, 1, 1, 1), game:coords(cell))
        print(game:mark(cell), game:owner(1, 1, 1, 1), game:free(cell), game:free(2), game:history()[1].to == cell)
        print(#game:lines(), #game:lines_through(1), #game:lines_through(1, 1, 1, 2), #game:directions())
        print(game:step(cell, { 0, 0, 0, 1 }), game:coords(game:step(cell, { 1, 0, 0, -1 }, 2)))";
    assert_eq!(
        printed(&position, body),
        "256\t4\t2\tnil\t1\t2\t3\t4\nX\t2\tfalse\ttrue\ttrue\n520\t15\t8\t80\nnil\t3\t2\t3\t2"
    );
}

#[test]
fn a_copy_is_its_own_game_and_keys_follow_positions() {
    let body = r#"
        local a, b = game:copy(), game:copy()
        for _, name in ipairs({ "1,1", "2,2", "3,3" }) do a:play(a:parse(name)) end
        for _, name in ipairs({ "3,3", "2,2", "1,1" }) do b:play(b:parse(name)) end
        print(a:key() == b:key(), a:key() == game:key(), #game:moves(), game:nodes_left())
        print(a)"#;
    assert_eq!(printed(&empty_3x3(), body), "true\tfalse\t9\t44\nX . .\n. O .\n. . X");
}

/// The other seat's wins, compared with what it can really do after each of the mover's moves.
#[test]
fn winning_moves_agree_with_the_rules() {
    let check = "
        local other, could, listed = 3 - game:turn(), {}, {}
        for _, move in ipairs(game:winning_moves(other)) do listed[move] = true end
        local legal = {}
        for _, move in ipairs(game:moves()) do legal[move] = true end
        for _, move in ipairs(game:moves()) do
          game:play(move)
          for _, win in ipairs(game:winning_moves()) do could[win] = legal[win] end
          for win in pairs(listed) do assert(game:over() or win == move or could[win], 'not a win') end
          game:undo()
        end
        for win in pairs(could) do assert(listed[win], 'a win is missing') end
        print(next(listed) ~= nil)";
    for flag in ["gravity", "exact", "wrap", "misere", "none"] {
        let game =
            grid(&size(&[5, 4]).with("line", Value::Integer(3)).with(flag, Value::Bool(true)));
        let (mut rng, mut threats) = (Rng(3), 0);
        for _ in 0..12 {
            let mut position = after(&game, "");
            while position.turn().is_some() {
                threats += usize::from(printed(&position, check) == "true");
                let moves = position.moves().unwrap();
                position.play(moves[rng.below(moves.len())]).unwrap();
            }
        }
        assert_eq!(threats == 0, flag == "misere", "{flag}");
    }
}

#[test]
fn winning_moves_of_another_seat_under_lua_rules() {
    let game = rules(&file("examples/vanishing.lua"), &Options::default()).unwrap();
    let body = "print(#game:winning_moves(), table.unpack(game:winning_moves(1)))";
    assert_eq!(printed(&after(&game, "1,1 1,3 2,1"), body), "0\t3,1");
}

#[test]
fn playouts_give_the_known_odds() {
    // Random play wins 58.5% of 3x3 games for X and 28.8% for O.
    let body =
        "local mean, games = game:playouts(20000, 1) print(math.abs(mean - 0.297) < 0.03, games)";
    assert_eq!(printed(&empty_3x3(), body), "true\t20000");
}

#[test]
fn options_state_and_reports() {
    let text = r#"
        local turns = 0
        return {
          options = { depth = { default = 2, min = 1, max = 9, help = "How far." }, style = "calm" },
          start = function(game) turns = #game:moves() end,
          choose = function(game, options)
            turns = turns + 1
            game:play(game:ask("random")) -- One node, since `random` searches none.
            game:undo()
            game:report({ score = turns, depth = options.depth })
            return game:moves()[#options.style]
          end,
        }"#;
    let (position, watch) = (empty_3x3(), Watch::ample());
    let plugin = noughts_lua::bot(&script("a/b.lua", text), env(position.game())).unwrap();
    let depth = &plugin.manifest().options[0];
    assert_eq!(
        (&*plugin.manifest().name, &*depth.help, depth.range.clone()),
        ("b", "How far.", Some(1.0..=9.0))
    );
    let options = Options::default().with("depth", Value::Integer(5));
    for _game in 0..2 {
        let mut bot = plugin.create_thinker(position.game(), &options).unwrap();
        for turns in [10.0, 11.0] {
            assert_eq!(bot.choose(&position, &watch.search(1, None)).unwrap(), 3);
            let report = *watch.report.lock().unwrap();
            assert_eq!((report.score, report.depth, report.nodes), (Some(turns), Some(5), 1));
        }
    }
}

#[test]
fn the_top_level_runs_once() {
    let (game, lines) = (grid(&size(&[3, 3])), std::sync::Arc::new(Watch::default()));
    let sink = lines.clone();
    let print =
        std::sync::Arc::new(move |line: &str| sink.printed.lock().unwrap().push(line.into()));
    let text = format!("print('loading')\n{}", bot_with(""));
    let plugin =
        noughts_lua::bot(&script("bot.lua", &text), noughts_lua::BotEnv { print, ..env(&game) });
    plugin.unwrap().create_thinker(&game, &Options::default()).unwrap();
    assert_eq!(*lines.printed.lock().unwrap(), ["loading"]);
}

#[test]
fn a_bot_can_refuse_a_game() {
    let text = "return { choose = print, refuse = function(game) return #game:size() > 2 and 'too deep' end }";
    assert!(thinker(text, &grid(&size(&[3, 3]))).is_ok());
    let fault = thinker(text, &grid(&size(&[3, 3, 3]))).err().unwrap();
    assert_eq!((fault.kind(), fault.message()), (FaultKind::Refused, "too deep"));
}

#[test]
fn a_fault_of_the_rules_can_be_neither_caught_nor_faked() {
    let broken =
        file("scripts/rules/wild.lua").replace("state:place(move.to, move.mark)", "error('oops')");
    let position = after(&rules(&broken, &Options::default()).unwrap(), "");
    let catching = bot_with("pcall(game.play, game, game:moves()[1]) return game:moves()[1]");
    let fault = choice(&catching, &position, 1, 1).unwrap_err();
    assert_eq!(fault.kind(), FaultKind::Rules);
    assert_has(fault.message(), &["rules.lua:", "oops"]);
    let faking = bot_with("error('the rules failed', 0)");
    assert_eq!(choice(&faking, &position, 1, 1).unwrap_err().kind(), FaultKind::Failed);
}
