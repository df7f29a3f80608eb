//! From what someone typed to a legal move, or to the reason why it is none.

use noughts_sdk::{Cell, Mark, Move, MoveParts, Position};

use super::Notation;
use super::cells::Place;
use crate::text::{listed, printable, quoted};
use crate::{Error, Legal};

/// A move as typed, which may name a column where the rules name a cell.
struct Typed {
    mark: Option<Mark>,
    from: Option<Cell>,
    to: Place,
    word: Option<String>,
}

impl Notation {
    /// The legal move of this name, or why there is none. The error's kind is `BadInput` unless
    /// the rules failed.
    pub fn parse(&self, position: &Position, text: &str) -> crate::Result<Move> {
        if let Some(mv) = self.usual_move(position, text)? {
            return Ok(mv);
        }
        let legal = Legal::all(position)?;
        if legal.is_empty() {
            return Err(Error::bad_input("the game is over"));
        }
        let text = text.trim();
        if let Some(found) = legal.iter().find(|legal| {
            legal.parts.to.is_none() && same_word(legal.parts.word.as_deref(), Some(text))
        }) {
            return Ok(found.mv);
        }
        let needs_mark =
            !text.contains('@') && legal.iter().all(|legal| legal.parts.mark.is_some());
        let reason = |why| {
            if needs_mark {
                format!("{} is not a move; write {}", quoted(text), self.move_format(&legal))
            } else {
                why
            }
        };
        let refuse = |why: String| {
            let example = self.example(&legal).unwrap_or_default();
            Error::bad_input(format!("{why}. For example: {example}"))
        };
        let refused_by_rules = |parts: MoveParts| -> crate::Result<()> {
            let Some(why) = rules_reason(position, &legal, &parts)? else { return Ok(()) };
            Err(refuse(format!("{} is not allowed: {why}", self.name(&parts))))
        };
        let typed = match self.read(text).map_err(reason) {
            Ok(typed) => typed,
            Err(why) => {
                refused_by_rules(MoveParts {
                    word: Some(text.to_owned()),
                    ..MoveParts::default()
                })?;
                return Err(refuse(why));
            }
        };
        let fits = |parts: &MoveParts| {
            self.reaches(parts, typed.to)
                && (parts.mark, parts.from) == (typed.mark, typed.from)
                && same_word(parts.word.as_deref(), typed.word.as_deref())
        };
        if let Some(found) = legal.iter().find(|legal| fits(&legal.parts)) {
            return Ok(found.mv);
        }
        let Typed { mark, from, to, word } = typed;
        refused_by_rules(MoveParts { from, to: Some(self.target(position, to)?), mark, word })?;
        Err(Error::bad_input(self.explain(position, &legal, to)?))
    }

    /// The opposite of [`Notation::name`]. It does not say whether any rules have such a move.
    pub(crate) fn parts(&self, name: &str) -> Result<MoveParts, String> {
        match self.read(name) {
            Ok(Typed { mark, from, to: Place::Cell(to), word }) => {
                Ok(MoveParts { from, to: Some(to), mark, word })
            }
            _ if name.starts_with(char::is_alphabetic) => {
                Ok(MoveParts { word: Some(name.to_owned()), ..MoveParts::default() })
            }
            _ => Err(format!("{} is not a move", quoted(name))),
        }
    }

    /// Most rules number a move by its cell, which saves describing every legal move.
    fn usual_move(&self, position: &Position, text: &str) -> noughts_sdk::Result<Option<Move>> {
        let Ok(cell) = self.style.parse_cell(&self.shape, text) else { return Ok(None) };
        let (mv, parts) = (cell as Move, MoveParts { to: Some(cell), ..MoveParts::default() });
        Ok((position.moves()?.contains(&mv) && position.describe(mv)? == parts).then_some(mv))
    }

    /// Why a move that is not among the legal ones cannot be played.
    pub fn why_illegal(
        &self,
        position: &Position,
        parts: &MoveParts,
    ) -> noughts_sdk::Result<String> {
        if position.turn().is_none() {
            return Ok("the game is over".to_owned());
        }
        let legal = Legal::all(position)?;
        match (rules_reason(position, &legal, parts)?, parts.to) {
            (Some(why), _) => Ok(why),
            (None, Some(to)) => self.explain(position, &legal, Place::Cell(to)),
            (None, None) => Ok(format!("`{}` cannot be played now", self.name(parts))),
        }
    }

    /// A legal move, as a person would type it. Its numbers differ, to show which is which.
    pub fn example(&self, legal: &[Legal]) -> Option<String> {
        let likeness = |legal: &&Legal| {
            let coords = self.shape.coords(legal.parts.to?);
            let used = &coords[..self.shape.sizes().len()];
            Some(std::cmp::Reverse((
                (1..used.len()).filter(|&axis| used[..axis].contains(&used[axis])).count(),
                coords,
            )))
        };
        let any_is_clear = self.marks_fall || self.style == super::Style::Letters;
        let parts = &if any_is_clear {
            legal.get(legal.len() / 2)
        } else {
            legal.iter().max_by_key(likeness)
        }?
        .parts;
        Some(match *parts {
            MoveParts { to: Some(to), from: None, mark: None, word: None }
                if self.marks_fall && self.shape.sizes().len() == 2 =>
            {
                self.label(0, self.shape.coords(to)[0])
            }
            _ => self.name(parts),
        })
    }

    /// How the moves that are legal now are typed, such as `row,column`.
    pub fn move_format(&self, legal: &[Legal]) -> String {
        let cell = self.format();
        match legal.first().map(|legal| &legal.parts) {
            Some(parts) if parts.mark.is_some() => format!("a mark, then @, then {cell}"),
            Some(parts) if parts.from.is_some() => format!("FROM-TO, each {cell}"),
            _ if self.marks_fall && self.shape.sizes().len() == 2 => "a column".to_owned(),
            _ => cell,
        }
    }

    fn read(&self, text: &str) -> Result<Typed, String> {
        let (mark, rest) = match text.split_once('@') {
            Some((mark, rest)) => (Some(self.read_mark(mark.trim())?), rest),
            None => (None, text),
        };
        let (cells, word) = rest
            .split_once(':')
            .map_or((rest, None), |(cells, word)| (cells, Some(word.trim().to_owned())));
        let (from, to) = match cells
            .split_once('-')
            .filter(|(from, _)| from.trim_end().ends_with(|c: char| c.is_ascii_digit() || c == ')'))
        {
            Some((from, to)) => (Some(self.style.parse_cell(&self.shape, from)?), to),
            None => (None, cells),
        };
        Ok(Typed {
            mark,
            from,
            to: self.style.parse_place(&self.shape, to, self.marks_fall)?,
            word,
        })
    }

    fn read_mark(&self, text: &str) -> Result<Mark, String> {
        let marks = || self.marks.iter();
        let found = marks()
            .position(|mark| mark == text)
            .or_else(|| marks().position(|mark| same_word(Some(mark), Some(text))))
            .or_else(|| marks().position(|mark| (mark.as_str(), text) == ("O", "0")));
        found.ok_or_else(|| {
            format!("{} is not a mark; the marks are {}", quoted(text), listed(marks(), "and"))
        })
    }

    fn top_of_column(&self, cell: Cell) -> Cell {
        let (columns, rows) = self.shape.board();
        cell - cell / columns % rows * columns
    }

    /// For a column, the cell where a mark would land, or the top if it is full.
    fn target(&self, position: &Position, place: Place) -> noughts_sdk::Result<Cell> {
        let (top, (columns, rows)) = match place {
            Place::Cell(cell) => return Ok(cell),
            Place::Column(top) => (top, self.shape.board()),
        };
        let cells = position.view()?.cells;
        let is_empty = |&cell: &Cell| cells[cell].mark.is_none() && !cells[cell].blocked;
        Ok((top..).step_by(columns).take(rows).take_while(is_empty).last().unwrap_or(top))
    }

    fn reaches(&self, parts: &MoveParts, place: Place) -> bool {
        parts.to.is_some_and(|to| match place {
            Place::Cell(cell) => to == cell,
            Place::Column(top) => self.top_of_column(to) == top,
        })
    }

    fn explain(
        &self,
        position: &Position,
        legal: &[Legal],
        place: Place,
    ) -> noughts_sdk::Result<String> {
        let example = self.example(legal).unwrap_or_default();
        let names = |wanted: &dyn Fn(&MoveParts) -> bool| -> Vec<_> {
            legal
                .iter()
                .filter(|legal| wanted(&legal.parts))
                .take(6)
                .map(|legal| self.name(&legal.parts))
                .collect()
        };
        let same_target = names(&|parts| self.reaches(parts, place));
        if !same_target.is_empty() {
            return Ok(format!(
                "that move is not allowed as written; there you can play {}",
                listed(same_target, "or")
            ));
        }
        let Place::Cell(cell) = place else {
            return Ok(format!("that column is full. For example: {example}"));
        };
        let (name, view) = (self.cell_name(cell), position.view()?.cells[cell]);
        let landing = names(&|parts| {
            self.marks_fall && self.reaches(parts, Place::Column(self.top_of_column(cell)))
        });
        let slides = names(&|parts| parts.from == Some(cell));
        Ok(match (view.mark, landing.first()) {
            (Some(_), _) if !slides.is_empty() => {
                format!("{name} is taken; to move its mark, play {}", listed(slides, "or"))
            }
            (Some(_), _) if legal.iter().all(|legal| legal.parts.from.is_some()) => {
                format!("{name} is taken, and its mark cannot be moved. For example: {example}")
            }
            (Some(mark), _) => format!("{name} is already taken by {}", self.marks[mark]),
            _ if view.blocked => format!("{name} is blocked"),
            (_, Some(landing)) => {
                format!("a mark cannot rest at {name}: it would fall to {landing}")
            }
            _ if view.closed => format!("{name} is closed. For example: {example}"),
            _ => format!("{name} cannot be played now. For example: {example}"),
        })
    }
}

/// Whether `parts` is a legal move, or would be if the parts that it lacks were added.
pub(crate) fn is_short_for(parts: &MoveParts, legal: &MoveParts) -> bool {
    parts.to == legal.to
        && (parts.from.is_none() || parts.from == legal.from)
        && (parts.mark.is_none() || parts.mark == legal.mark)
        && (parts.word.is_none() || same_word(parts.word.as_deref(), legal.word.as_deref()))
}

/// The rules are not asked about a move that is only incomplete, since we can say how to write it.
fn rules_reason(
    position: &Position,
    legal: &[Legal],
    parts: &MoveParts,
) -> noughts_sdk::Result<Option<String>> {
    if legal.iter().any(|legal| is_short_for(parts, &legal.parts)) {
        return Ok(None);
    }
    let reason = position.context().why_not(position.state(), parts)?.unwrap_or_default();
    let reason = reason.trim().trim_end_matches('.');
    Ok((!reason.is_empty()).then(|| printable(reason).into_owned()))
}

fn same_word(ours: Option<&str>, theirs: Option<&str>) -> bool {
    ours.map(str::to_lowercase) == theirs.map(str::to_lowercase)
}
