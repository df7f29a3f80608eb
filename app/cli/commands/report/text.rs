//! The standings for people.

use std::collections::BTreeSet;

use noughts_core::text::{counted, listed, printable};
use noughts_lab::arena::{Performance, Results, Standing, Standings};
use noughts_lab::stats::{Sprt, SprtState};

use super::{Summary, charts};
use crate::output::table;

/// With more opponents than this, the cross table numbers its columns and shows only scores.
const MAX_NAMED_COLUMNS: usize = 5;
const COLUMNS_PER_BLOCK: usize = 10;
/// With more than this, there is no cross table.
const MAX_COLUMNS: usize = 40;
const MAX_REASONS_SHOWN: usize = 3;

pub fn summary(summary: &Summary) -> String {
    let standings = &summary.standings;
    let mut sections = vec![heading(summary)];
    if standings.totals.games == 0 {
        sections.push("There are not enough games for standings.".to_owned());
    } else {
        let mut order: Vec<_> = (0..standings.players.len()).collect();
        let score =
            |&place: &usize| standings.players[place].performance.results.score().unwrap_or(-1.0);
        order.sort_by(|first, second| score(second).total_cmp(&score(first)));
        order.sort_by_key(|&place| standings.players[place].is_opponent);
        let ranked: Vec<_> = order.iter().map(|&place| &standings.players[place]).collect();
        if let [only] = ranked[..] {
            let pace = only
                .performance
                .seconds_per_move()
                .map(|seconds| format!(", at {} a move", duration(seconds)));
            sections.push(format!(
                "{} plays itself{}.",
                printable(&only.name),
                pace.unwrap_or_default()
            ));
        } else {
            sections.extend([
                results(&ranked),
                charts::ratings(&ranked),
                cross_table(standings, &order),
            ]);
        }
        if ranked.iter().all(|one| one.source == ranked[0].source)
            && (ranked.len() == 1 || !summary.runs.is_empty())
        {
            sections.push(charts::fairness(&standings.totals));
        }
        sections.extend(forfeits(&ranked));
        sections.push(remarks(summary).join("\n"));
    }
    sections.join("\n\n")
}

fn heading(Summary { variant, runs, standings, shard, .. }: &Summary) -> String {
    let mut parts =
        vec![counted(standings.totals.games, "game"), counted(standings.distinct, "distinct game")];
    let unknown = standings.totals.unknown;
    parts.extend((unknown > 0).then(|| format!("and {unknown} more with no known result")));
    parts.extend(
        (!runs.is_empty()).then(|| {
            format!("seed {}", listed(runs.iter().map(|run| run.seed.to_string()), "and"))
        }),
    );
    parts.extend(shard.map(|shard| format!("share {shard}")));
    variant.map(|name| format!("{}: ", printable(name))).unwrap_or_default() + &parts.join(", ")
}

fn results(ranked: &[&Standing]) -> String {
    let titles =
        ["", "player", "games", "wins", "draws", "losses", "forfeits", "score", "time/move"];
    let mut rows = vec![titles.map(String::from).to_vec()];
    for (rank, Standing { name, performance, is_opponent, .. }) in (1..).zip(ranked) {
        let results = performance.results;
        let role = if *is_opponent { " (opponent)" } else { "" };
        let mut row = vec![format!("{rank}"), format!("{name}{role}")];
        row.extend(counts(performance));
        row.extend(
            [results.score().map(percent), performance.seconds_per_move().map(duration)]
                .map(Option::unwrap_or_default),
        );
        rows.push(row);
    }
    table(&rows, 2..titles.len())
}

/// Games, wins, draws, losses and forfeits.
pub fn counts(&Performance { results, forfeits, .. }: &Performance) -> [String; 5] {
    [results.games(), results.wins, results.draws, results.losses, forfeits]
        .map(|it| it.to_string())
}

/// `order` has the players' places, the best first.
fn cross_table(standings: &Standings, order: &[usize]) -> String {
    let players = &standings.players;
    let ranked = || (1..).zip(order.iter().copied());
    let columns: Vec<(usize, usize)> =
        ranked().filter(|&(_, place)| players[place].met_entrant).collect();
    if columns.len() > MAX_COLUMNS {
        return "The results of each pairing are too many to show. `--csv` and `--json` have them."
            .into();
    }
    let named = columns.len() <= MAX_NAMED_COLUMNS;
    let cell = |results: &Results| match named {
        true => format!("{}-{}-{}", results.wins, results.draws, results.losses),
        false => format!("{:.0}", results.score().unwrap_or_default() * 100.0),
    };
    let block = |columns: &[(usize, usize)]| {
        let title = |&(rank, place): &(usize, usize)| {
            if named { players[place].name.clone() } else { rank.to_string() }
        };
        let mut rows = vec![
            [String::new(), String::new()]
                .into_iter()
                .chain(columns.iter().map(title))
                .collect::<Vec<_>>(),
        ];
        for (rank, place) in ranked().filter(|&(_, place)| !players[place].is_opponent) {
            let against = standings.against(place);
            let cells = columns
                .iter()
                .map(|(_, other)| against.get(other).map_or_else(|| "·".to_owned(), cell));
            rows.push(
                [rank.to_string(), players[place].name.clone()].into_iter().chain(cells).collect(),
            );
        }
        table(&rows, 2..columns.len() + 2)
    };
    let blocks: Vec<_> = columns.chunks(COLUMNS_PER_BLOCK).map(block).collect();
    format!(
        "Each row against each column, {}\n{}",
        if named { "as wins-draws-losses" } else { "in percent" },
        blocks.join("\n\n")
    )
}

fn forfeits(ranked: &[&Standing]) -> Option<String> {
    let mut lines = Vec::new();
    for Standing { name, performance, .. } in ranked {
        let (name, mut unexplained) = (printable(name), performance.forfeits);
        for (index, (reason, forfeit)) in
            performance.reasons().into_iter().take(MAX_REASONS_SHOWN).enumerate()
        {
            lines.push(format!("  {name}, {}: {reason}", counted(forfeit.count, "game")));
            let command = forfeit
                .example
                .1
                .lines()
                .last()
                .filter(|line| index == 0 && line.starts_with("To see it again"));
            lines.extend(command.map(|line| format!("    {line}")));
            unexplained -= forfeit.count;
        }
        lines.extend(
            (unexplained > 0)
                .then(|| format!("  {name}, {}: other reasons", counted(unexplained, "game"))),
        );
    }
    (!lines.is_empty()).then(|| format!("Forfeits\n{}", lines.join("\n")))
}

fn remarks(Summary { standings, sprt, .. }: &Summary) -> Vec<String> {
    let wins = &standings.totals.wins_by_seat;
    let mut lines = Vec::from_iter(standings.first_seat_score().map(|score| {
        let by_seat = listed(wins.iter().map(u64::to_string), "and");
        let (score, even, draws) =
            (percent(score), percent(standings.even_score()), counted(standings.totals.draws, "draw"));
        format!(
            "The first seat scores {score} (even is {even}).\nWins by seat: {by_seat}, with {draws}."
        )
    }));
    if let [first, second] = &standings.players[..] {
        let likelihood = |los| {
            format!(
                "The likelihood that {} is stronger than {} is {}.",
                printable(&first.name),
                printable(&second.name),
                percent(los)
            )
        };
        lines.extend(first.rating.los.map(likelihood));
    }
    for player in standings.players.iter().filter(|player| player.performance.time_losses > 0) {
        let games = counted(player.performance.time_losses, "game");
        lines.push(format!("{} lost {games} on time.", printable(&player.name)));
    }
    lines.extend(sprt.map(verdict));
    lines.extend(repeats(standings).map(|what| {
        format!("{what}, and a repeat shows nothing new. `--openings` varies the games.")
    }));
    let entrants = standings.players.iter().filter(|player| !player.is_opponent);
    let games: BTreeSet<_> = entrants.map(|player| player.performance.results.games()).collect();
    if games.len() > 1 {
        lines
            .push("The players have not all had the same games, so compare them with care.".into());
    }
    if standings.totals.outdated > 0 {
        lines.push(format!(
            "Left out: {} of bots that have changed since.",
            counted(standings.totals.outdated, "game")
        ));
    }
    lines
}

fn repeats(Standings { totals, distinct, repeating, players, .. }: &Standings) -> Option<String> {
    let games = totals.games;
    // A broken bot's forfeits are all alike, and no opening would change that.
    let forfeits: u64 = players.iter().map(|player| player.performance.forfeits).sum();
    if distinct * 2 <= games - forfeits {
        Some(format!("Only {} among {games}", counted(*distinct, "distinct game")))
    } else {
        (*repeating > 0)
            .then(|| format!("In {} every round was the same", counted(*repeating, "pairing")))
    }
}

fn verdict(SprtState { test: Sprt { elo0, elo1 }, llr, verdict }: SprtState) -> String {
    let answer = match verdict {
        Some(true) => {
            format!("H1 accepted: the first bot's lead is {elo1} Elo or more, rather than {elo0}")
        }
        Some(false) => {
            format!("H0 accepted: the first bot's lead is {elo0} Elo or less, rather than {elo1}")
        }
        None if llr.abs() >= Sprt::bound() => {
            "not decided, since too few complete rounds differ".to_owned()
        }
        None => "not decided; raise `--games` to go on".to_owned(),
    };
    format!("SPRT: {answer} (LLR {llr:.2}, bounds ±{:.2}).", Sprt::bound())
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{seconds:.2} s"),
        1e-3.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.1} µs", seconds * 1e6),
    }
}
