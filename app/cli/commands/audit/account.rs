//! An audit's findings, in words and as JSON.

use std::sync::Arc;

use noughts_core::text::listed;
use noughts_core::{Frame, Played, Result, Variant, json};
use noughts_host::{BotSpec, Catalogue};
use noughts_lab::analysis::Mistake;
use noughts_lab::audit::{Coverage, Findings, Loss, Luck, Method, Obstacle, Verdict};
use noughts_sdk::Position;
use noughts_ui::plain::WIDTH;
use noughts_ui::wording::wrapped;
use serde_json::{Value, json};

use super::Args;
use crate::commands::show::picture;
use crate::flags::BotFlags;
use crate::mistake;
use crate::reproduce::{command_line, same_conditions};

pub struct Account<'a> {
    pub args: &'a Args,
    pub catalogue: &'a Catalogue,
    pub variant: &'a Arc<Variant>,
    pub bot: &'a BotSpec,
    /// How many moves `--moves` gave.
    pub opening: usize,
    pub findings: &'a Findings,
}

impl Account<'_> {
    pub fn text(&self) -> Result<String> {
        let Coverage { lines, positions, depth, .. } = self.findings.coverage;
        let (bot, variant) = (&self.bot.name, &self.variant.recipe.name);
        let (lines, positions) = (counted(lines, "line"), counted(positions, "position"));
        let seats = self
            .args
            .only_seat
            .map_or_else(|| "each seat".to_owned(), |seat| format!("seat {seat}"));
        let place = if self.opening > 0 { " from that position" } else { "" };
        let verdict = match &self.findings.verdict {
            Verdict::Beaten(loss) => self.loss_in_words(loss)?,
            Verdict::Unbeatable => format!(
                "{bot} is unbeatable at {variant}{place}.\nIt lost none of {lines} of play, from {seats}, and was asked in {positions}."
            ),
            Verdict::Undecided(obstacle) => {
                let why = match obstacle {
                    Obstacle::Time => format!(
                        "The rest does not fit in the budget of {} s. Raise --budget, give the bot less --time or fewer --nodes, or start further on with --moves.",
                        self.args.budget
                    ),
                    Obstacle::Memory => "The longer lines are too many to hold in memory. Start further on with --moves.".to_owned(),
                    Obstacle::Unconfirmed => "It then lost a line, but would not lose it again when played from the start.".to_owned(),
                };
                let reach = format!(
                    "From {seats}, it loses no line within {}; it was asked in {positions}.",
                    counted(depth as u64, "move")
                );
                format!(
                    "{bot} at {variant}{place}: not decided.\n{}",
                    wrapped(&format!("{reach} {why}"), WIDTH)
                )
            }
        };
        let notes: Vec<_> = self.assumptions().iter().map(|note| wrapped(note, WIDTH)).collect();
        Ok(format!("{verdict}\n\n{}", notes.join("\n")))
    }

    pub fn json(&self) -> Result<Value> {
        let Findings { verdict, seeds, luck, method, coverage, .. } = self.findings;
        let mut object = json!({
            "unbeatable": matches!(verdict, Verdict::Unbeatable).then_some(true),
            "seat": null,
            "losing_game": null,
            "lines": coverage.lines,
            "positions": coverage.positions,
            "depth": coverage.depth,
            "seeds": seeds,
            "random": (*luck != Luck::Unknown).then_some(*luck != Luck::Unused),
            "merged": coverage.merged,
            "fresh": *method == Method::Fresh,
            "assumptions": self.assumptions(),
        });
        let Verdict::Beaten(loss) = verdict else { return Ok(object) };
        let (position, played) = self.replayed(loss)?;
        let ending = json::conclusion(&loss.conclusion);
        object["unbeatable"] = json!(false);
        object["seat"] = json!(loss.seat + 1);
        object["losing_game"] = json!(names(&played));
        object["seed"] = json!(loss.seed);
        object["reason"] = json!(ending.get("reason"));
        object["detail"] = json!(ending.get("detail"));
        object["mistake"] = mistake::json(&loss.mistake, &played, self.variant, &position)?;
        object["replay"] = json!(self.play_command(loss, &played));
        Ok(object)
    }

    fn replayed(&self, loss: &Loss) -> Result<(Position, Vec<Played>)> {
        Ok((self.variant.committed(&loss.moves)?, self.variant.played(&loss.moves)?))
    }

    fn loss_in_words(&self, loss: &Loss) -> Result<String> {
        let (position, played) = self.replayed(loss)?;
        let (bot, variant, seat) = (&self.bot.name, &self.variant.recipe.name, loss.seat + 1);
        let forfeited = loss.conclusion.is_forfeit();
        let which = if loss.shortest { "The shortest game" } else { "A game" };
        let game = match names(&played).join(" ") {
            _ if played.is_empty() => "It forfeits before the first move.".to_owned(),
            moves => format!(
                "{which} that it loses, in {}: {moves}",
                counted(played.len() as u64, "move")
            ),
        };
        let board = picture(
            self.variant,
            &Frame::concluded(&position, loss.conclusion.clone())?,
            played.clone(),
        );
        let mut text =
            format!("{bot} can be beaten at {variant}, in seat {seat}.\n{game}\n{board}\n\n");
        let turning_point = match loss.mistake {
            Mistake::Move { ply, better } => {
                let instead = mistake::instead(better, self.variant, &position)?;
                text += &format!(
                    "It went wrong at move {}, where it played {}{instead}.\n",
                    ply + 1,
                    played[ply].name
                );
                Some(ply)
            }
            Mistake::Nobody => {
                text += &format!(
                    "No move is to blame: seat {seat} loses against perfect play from where the audit began, whatever it does.\n"
                );
                None
            }
            Mistake::Unknown => forfeited.then_some(played.len()),
        };
        if let Some(ply) = turning_point {
            text +=
                &format!("To see that move again: {}\n", self.think_command(loss, &played[..ply]));
        }
        Ok(format!("{text}To replay the game: {}", self.play_command(loss, &played)))
    }

    /// `start`, with the flags that give the bot the same game, budget and seed, and then these moves.
    fn command(&self, start: &[&str], loss: &Loss, moves: &[Played]) -> String {
        let bots =
            BotFlags { threads: self.args.bots.threads.or(Some(1)), ..self.args.bots.clone() };
        let mut words: Vec<_> = start.iter().map(|&word| word.to_owned()).collect();
        words.extend(same_conditions(self.catalogue, &self.args.game, self.variant, &bots));
        words.extend(["--seed".to_owned(), loss.seed.to_string()]);
        if !moves.is_empty() {
            words.extend(["--moves".to_owned(), names(moves).join(" ")]);
        }
        command_line(&words)
    }

    fn think_command(&self, loss: &Loss, before: &[Played]) -> String {
        let command =
            self.command(&["noughts", "think", &self.args.variant, &self.bot.source], loss, before);
        let moved_before = before[self.opening..].iter().any(|played| played.seat == loss.seat);
        if moved_before { format!("{command} --since {}", self.opening) } else { command }
    }

    /// The bot plays live, against its opponents' moves on a pipe.
    fn play_command(&self, loss: &Loss, played: &[Played]) -> String {
        let player = |seat| ["-p", if seat == loss.seat { &self.bot.source } else { "human" }];
        let mut start = vec!["noughts", "play", &self.args.variant];
        start.extend((0..self.variant.game.seats()).flat_map(player).chain([
            "--ui",
            "plain",
            "--no-save",
        ]));
        let theirs = played[self.opening..]
            .iter()
            .filter(|played| played.seat != loss.seat)
            .map(|played| played.name.as_str());
        let feed: Vec<_> =
            ["printf", r"%s\n"].into_iter().chain(theirs).map(String::from).collect();
        format!("{} | {}", command_line(&feed), self.command(&start, loss, &played[..self.opening]))
    }

    fn assumptions(&self) -> Vec<String> {
        let Findings { verdict, seeds, luck, method, coverage, replayed } = self.findings;
        let seeds = match (verdict, seeds.as_slice()) {
            (Verdict::Beaten(Loss { seed, .. }), _) | (_, [seed]) => format!("seed {seed}"),
            (_, [first, .., last]) if seeds.len() > 8 => {
                format!("{} seeds, {first} and {} to {last}", seeds.len(), seeds[1])
            }
            _ => format!("seeds {}", listed(seeds.iter().map(u64::to_string), "and")),
        };
        let more = if matches!(verdict, Verdict::Unbeatable) {
            " Another may lose; --seeds N tries more."
        } else {
            ""
        };
        let luck = match luck {
            Luck::Unknown => {
                format!("This is for {seeds}; whether it draws random numbers was not found out.")
            }
            Luck::Unused => format!(
                "It seems to draw no random numbers: other seeds gave the same moves as {seeds}."
            ),
            Luck::Seeded => format!("It draws random numbers, so this is for {seeds} only.{more}"),
            Luck::Unrepeatable => format!(
                "Its moves vary even with one seed: it draws its own random numbers, or the clock cuts its search short (--nodes avoids that). This is for one run with {seeds}, and the next may differ."
            ),
        };
        let merged =
            if coverage.merged { "lines that reach one position were merged, and " } else { "" };
        let memory = match (method, verdict) {
            (Method::Fresh, _) if self.args.fresh => "A fresh bot played each line from the start.".to_owned(),
            (Method::Fresh, _) => "It keeps state between moves, so a fresh bot played each line from the start.".to_owned(),
            (_, Verdict::Beaten(_)) if coverage.merged => {
                "A new copy of the bot played this game again, and lost it too. That none is shorter assumes that it answers from the position alone, since transpositions were merged.".to_owned()
            }
            (_, Verdict::Beaten(_)) => "A new copy of the bot played this game again, and lost it too.".to_owned(),
            (Method::Shared, _) => format!(
                "This assumes that it answers from the position alone: {merged}one copy of it answered in many lines. Fresh copies played {replayed} of them again. With --fresh each line has a new copy, and nothing is assumed."
            ),
            (Method::SharedDespiteMemory, _) => format!(
                "This assumes that what it remembers between moves never makes it lose: {merged}one copy of it answered in many lines. In a sample of them, fresh copies chose some other moves, each proved safe. With --fresh each line has a new copy, and nothing is assumed."
            ),
        };
        let never_moved = matches!(verdict, Verdict::Beaten(loss) if loss.moves.is_empty());
        if never_moved { vec![memory] } else { vec![luck, memory] }
    }
}

fn names(played: &[Played]) -> Vec<&str> {
    played.iter().map(|played| played.name.as_str()).collect()
}

/// `1 line`, `1,200 lines`. A count that has saturated is a lower bound.
fn counted(count: u64, noun: &str) -> String {
    let bound = if count == u64::MAX { "more than " } else { "" };
    format!("{bound}{}", noughts_core::text::counted(indicatif::HumanCount(count), noun))
}
