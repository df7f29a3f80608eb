//! The standings as JSON.

use noughts_core::Result;
use noughts_lab::arena::{Results, Standing, Standings};
use noughts_lab::stats::{Sprt, SprtState};
use serde_json::{Map, Value, json};

use super::Summary;
use crate::output;

pub fn print(summary: &Summary) -> Result<()> {
    let (standings, totals) = (&summary.standings, &summary.standings.totals);
    let decided = summary.sprt.is_some_and(|state| state.verdict.is_some());
    let object = json!({
        "games": totals.games,
        "distinct": standings.distinct,
        "wins_by_seat": totals.wins_by_seat,
        "draws": totals.draws,
        "variant": summary.variant,
        "seed": if let [only] = summary.runs[..] { Some(only.seed) } else { None },
        "first_seat_score": standings.first_seat_score(),
        "lengths": totals.lengths,
        "sprt": summary.sprt.map(sprt),
        "outdated_games": totals.outdated,
        "unknown_games": totals.unknown,
        "missing_games": if decided { 0 } else { summary.missing_games },
        "missing_shards": summary.missing_shards.iter().map(ToString::to_string).collect::<Value>(),
    });
    let players = (0..standings.players.len()).map(|place| Ok(player(place, standings)));
    output::print_json_with_list(&object, "players", players)
}

fn player(place: usize, standings: &Standings) -> Value {
    let player @ Standing { performance, rating, .. } = &standings.players[place];
    let against = standings
        .against(place)
        .into_iter()
        .map(|(other, met)| (standings.players[other].name.clone(), results(met)));
    let reasons = performance
        .reasons()
        .into_iter()
        .map(|(reason, forfeit)| json!({"reason": reason, "count": forfeit.count}));
    json!({
        "name": player.name,
        "source": player.source,
        "wins": performance.results.wins,
        "draws": performance.results.draws,
        "losses": performance.results.losses,
        "forfeits": performance.forfeits,
        "time_losses": performance.time_losses,
        "score": performance.results.score(),
        "elo": rating.elo,
        "error": rating.error(),
        "los": rating.los,
        "seconds_per_move": performance.seconds_per_move(),
        "reasons": reasons.collect::<Value>(),
        "against": against.collect::<Map<_, _>>(),
    })
}

fn results(results: Results) -> Value {
    json!({"wins": results.wins, "draws": results.draws, "losses": results.losses, "score": results.score()})
}

fn sprt(SprtState { test, llr, verdict }: SprtState) -> Value {
    let accepted = verdict.map(|higher| if higher { "H1" } else { "H0" });
    json!({"elo0": test.elo0, "elo1": test.elo1, "llr": llr, "bound": Sprt::bound(), "accepted": accepted})
}
