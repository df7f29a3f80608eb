//! The standings as JSON.

use noughts_lab::arena::{Results, Standing, Standings};
use noughts_lab::stats::{Sprt, SprtState};
use serde_json::{Map, Value, json};

use super::Summary;

pub fn summary(summary: &Summary) -> Value {
    let standings = &summary.standings;
    let decided = summary.sprt.is_some_and(|state| state.verdict.is_some());
    json!({
        "games": standings.games,
        "distinct": standings.distinct,
        "wins_by_seat": standings.wins_by_seat,
        "draws": standings.draws,
        "players": standings.players.iter().map(|one| player(one, standings)).collect::<Value>(),
        "variant": summary.variant,
        "seed": if let [only] = summary.runs[..] { Some(only.seed) } else { None },
        "first_seat_score": standings.first_seat_score(),
        "lengths": standings.lengths,
        "sprt": summary.sprt.map(sprt),
        "outdated_games": standings.outdated,
        "missing_games": if decided { 0 } else { summary.missing_games },
        "missing_shards": summary.missing_shards.iter().map(ToString::to_string).collect::<Value>(),
    })
}

fn player(player: &Standing, standings: &Standings) -> Value {
    let Standing { performance, rating, .. } = player;
    let against = player
        .against
        .iter()
        .map(|(&other, &met)| (standings.players[other].name.clone(), results(met)));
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
