//! Checks a proof of who wins a game of two seats. It makes no search: it follows the strategies
//! that the proof gives, and sees that every reply has an answer.
#![forbid(unsafe_code)]

mod board;
mod claim;
mod geometry;
mod shortcuts;

use std::collections::HashSet;
use std::io::{BufRead, Read};

use board::Board;
use claim::Claim;
pub use claim::Value;
use shortcuts::Goal;

const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_BLANK_LINES: usize = 100;
/// The most that a set takes for each key, beside the key itself.
const BYTES_PER_ENTRY: usize = 80;

pub struct Proved {
    /// As a sentence.
    pub claim: String,
    pub value: Value,
}

/// Where and why a proof was not accepted.
#[derive(Debug, PartialEq)]
pub enum Failure {
    DoesNotHold(String),
    /// All that was read holds.
    OutOfMemory,
}

/// Why the first line of a proof could not be checked, whatever came after it.
pub fn check_claim(first_line: &str) -> Result<(), String> {
    Board::new(Claim::read(first_line)?).map(drop)
}

/// The positions that it remembers take at most `memory` bytes. `progress` is called at the end of each block.
pub fn check(
    input: impl BufRead,
    memory: usize,
    progress: &mut dyn FnMut(),
) -> Result<Proved, Failure> {
    let (mut text, mut is_full) = (Text { input, number: 0 }, false);
    let result = text.next().and_then(|first| {
        let first = first.ok_or("the file is empty")?;
        let board = Board::new(Claim::read(first.trim_start_matches('\u{feff}'))?)?;
        let (seat, value) = (board.turn(), board.claim.value);
        let (seats, must_win, words) = match value {
            Value::Win => (vec![seat], true, format!("seat {} wins", seat + 1)),
            Value::Loss => (vec![1 - seat], true, format!("seat {} wins", 2 - seat)),
            Value::Draw => (vec![seat, 1 - seat], false, "it is a draw".into()),
        };
        let (game, start) = (board.claim.game(), board.describe());
        let claim = format!("On {game}, {start}, {words} with perfect play.{}", board.notation());
        let (goal, proved) = (Goal { seat, must_win }, HashSet::new());
        let mut checker = Checker { text: &mut text, board, goal, proved, memory, progress };
        for seat in seats {
            (checker.goal.seat, checker.proved, checker.memory) = (seat, HashSet::new(), memory);
            let result = checker.block();
            is_full = checker.memory == 0;
            let board = &checker.board;
            result.map_err(|why| format!("{}: {why}.{}", board.describe(), board.notation()))?;
        }
        match text.next()? {
            None => Ok(Proved { claim, value }),
            Some(_) => Err("there is more after the last `end`".into()),
        }
    });
    result.map_err(|why| match is_full {
        true => Failure::OutOfMemory,
        false => Failure::DoesNotHold(format!("line {}: {why}", text.number)),
    })
}

struct Text<R> {
    input: R,
    number: u64,
}

impl<R: BufRead> Text<R> {
    /// The next line that is not blank.
    fn next(&mut self) -> Result<Option<String>, String> {
        for _ in 0..=MAX_BLANK_LINES {
            let mut line = String::new();
            self.number += 1;
            match (&mut self.input).take(MAX_LINE_BYTES + 1).read_line(&mut line) {
                Err(error) => {
                    let advice = "a proof is whole UTF-8 text, and only a file whose name ends in .gz is unzipped";
                    return Err(format!("it cannot be read ({error}); {advice}"));
                }
                Ok(0) => return Ok(None),
                Ok(bytes) if bytes as u64 > MAX_LINE_BYTES => {
                    return Err(format!("a line may have {MAX_LINE_BYTES} bytes"));
                }
                Ok(_) if line.trim().is_empty() => {}
                Ok(_) if line.trim().contains('\r') => {
                    return Err("a line must end with LF or CRLF".into());
                }
                Ok(_) => return Ok(Some(line)),
            }
        }
        Err(format!("there may be {MAX_BLANK_LINES} blank lines in a row"))
    }
}

/// After an error, the board has the position at fault.
struct Checker<'a, R> {
    text: &'a mut Text<R>,
    board: Board,
    goal: Goal,
    /// A position comes here only when its block has ended, so no proof can rest on itself.
    proved: HashSet<Box<[u8]>>,
    /// What is left for it.
    memory: usize,
    progress: &'a mut dyn FnMut(),
}

/// A move of the other seat, or none where the claim's position has the prover to move.
type Reply = Option<usize>;

impl<R: BufRead> Checker<'_, R> {
    /// Reads steps up to an `end`, and sees that they answer every reply.
    fn block(&mut self) -> Result<(), String> {
        let (board, seat, length) = (&self.board, self.goal.seat, self.board.moves.len());
        let mut open: Vec<Reply> = match board.result.is_some() || board.turn() == seat {
            true => vec![None],
            false => (0..board.owners.len()).filter(|&it| board.is_legal(it)).map(Some).collect(),
        };
        let replies = open.clone();
        let [own_wins, their_wins] =
            [seat, 1 - seat].map(|seat| Vec::from_iter(board.gaps(0..board.lines.len(), seat)));
        let since = if their_wins.is_empty() { length } else { 0 };
        for steps in 0.. {
            let why =
                "the file ends too soon: each block needs its `end`, and a draw two strategies";
            let line = self.text.next()?.ok_or(why)?.to_ascii_lowercase();
            let mut words = line.split_whitespace();
            let (kind, target) = (words.next().unwrap_or_default(), words.next());
            if (kind, target) == ("end", None) {
                break;
            }
            let unreadable =
                || format!("{:?} is no step", line.trim().chars().take(40).collect::<String>());
            let cells: Vec<usize> =
                words.map(str::parse).collect::<Result<_, _>>().map_err(|_| unreadable())?;
            let target =
                target.filter(|_| ["prove", "play", "threats", "pairs", "follow"].contains(&kind));
            let reply = match target.ok_or_else(unreadable)? {
                _ if steps == replies.len() => {
                    return Err("there are more steps than replies".into());
                }
                "*" if kind != "prove" => {
                    open.retain(|&reply| {
                        let holds = self.step(kind, reply, &cells, since) == Ok(true);
                        self.board.rewind(length);
                        !holds
                    });
                    continue;
                }
                "-" => None,
                number => Some(number.parse().map_err(|_| unreadable())?),
            };
            if !replies.contains(&reply) {
                return Err(format!(
                    "`{}` is not one of the replies here",
                    target.unwrap_or_default()
                ));
            } else if !self.step(kind, reply, &cells, since)? {
                let what = match kind {
                    _ if cells.iter().any(|&cell| cell >= self.board.owners.len()) => {
                        "a cell is off the board"
                    }
                    "threats" => "the threats are not all legal, or do not force a win",
                    "pairs" if self.goal.must_win => "pairs can show a draw, but never a win",
                    "pairs" => "the move and the pairs do not block every line",
                    "follow" => "answering in the same column does not meet the goal",
                    _ if self.board.moves.len()
                        < length + usize::from(reply.is_some()) + cells.len() =>
                    {
                        "a move is not legal"
                    }
                    "play" => "the position is neither settled nor proved earlier",
                    _ => "the other seat is not to move",
                };
                return Err(format!("this `{kind}` does not hold: {what}"));
            }
            self.board.rewind(length);
            open.retain(|&other| other != reply);
        }
        open.retain(|&reply| !self.needs_no_step(reply, &own_wins));
        let answered: Vec<_> =
            replies.iter().filter(|it| open.binary_search(it).is_err()).flatten().collect();
        for reply in open {
            if !reply.is_some_and(|cell| answered.iter().any(|&&it| self.board.dominates(it, cell)))
            {
                reply.map(|cell| self.board.play(cell));
                let goal = if self.goal.must_win { "wins" } else { "does not lose" };
                return Err(format!("no step shows that seat {} {goal}", seat + 1));
            }
        }
        (self.progress)();
        Ok(())
    }

    /// Whether the goal is met after the reply, at once or with one of these moves.
    fn needs_no_step(&mut self, reply: Reply, wins: &[usize]) -> bool {
        let (length, board, goal) = (self.board.moves.len(), &mut self.board, self.goal);
        reply.map(|cell| board.play(cell));
        let after = board.moves.len();
        let holds = board.is_settled(goal)
            || wins.iter().any(|&win| {
                board.rewind(after);
                board.turn() == goal.seat && board.play(win) && board.is_settled(goal)
            });
        board.rewind(length);
        holds
    }

    /// Whether a step answers a legal reply. It leaves its moves on the board.
    fn step(
        &mut self,
        kind: &str,
        reply: Reply,
        cells: &[usize],
        since: usize,
    ) -> Result<bool, String> {
        let (board, goal) = (&mut self.board, self.goal);
        reply.map(|cell| board.play(cell));
        if kind == "threats" {
            return Ok(board.turn() == goal.seat && board.wins_by_threats(cells, since));
        }
        let (moves, pairs) =
            cells.split_at(cells.len().min(if kind == "pairs" { 1 } else { usize::MAX }));
        if !moves.iter().all(|&cell| board.turn() == goal.seat && board.play(cell)) {
            return Ok(false);
        } else if board.result.is_some() || board.turn() == goal.seat {
            return Ok(kind != "prove" && board.is_settled(goal));
        }
        Ok(match kind {
            "play" => board.is_settled(goal) || self.proved.contains(&board.key()),
            "pairs" => !goal.must_win && board.is_blocked(pairs),
            "follow" => board.is_followed_up(goal),
            _ => {
                self.block()?;
                let key = self.board.key();
                self.memory = self.memory.saturating_sub(key.len() + BYTES_PER_ENTRY);
                if self.memory == 0 {
                    return Err("the memory is used up".into());
                }
                self.proved.insert(key);
                true
            }
        })
    }
}
