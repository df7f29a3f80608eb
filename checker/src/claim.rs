//! The first line of a proof.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claim {
    #[serde(rename = "noughts")]
    _kind: String,
    #[serde(rename = "version")]
    _version: u64,
    pub size: Vec<usize>,
    pub line: usize,
    pub options: Options,
    pub moves: Vec<String>,
    /// For the seat to move, or in a finished game for the one that did not move last.
    pub value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    pub gravity: bool,
    pub wrap: bool,
    pub exact: bool,
    pub misere: bool,
    pub caro: bool,
    pub maker_breaker: bool,
    pub count_lines: bool,
    pub blocked: Vec<String>,
    pub per_turn: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Value {
    Win,
    Draw,
    Loss,
}

impl Claim {
    pub(crate) fn read(text: &str) -> Result<Self, String> {
        let unreadable = |error| format!("this is not the first line of a proof: {error}");
        let json: serde_json::Value = serde_json::from_str(text).map_err(unreadable)?;
        if json["noughts"] != "proof" || json["version"] != 1 {
            return Err(r#"this checker reads only "noughts": "proof" with "version": 1"#.into());
        }
        // From the text again, so that a key that is given twice is refused.
        serde_json::from_str(text).map_err(unreadable)
    }

    /// The number of a cell such as `2,3`.
    pub(crate) fn cell(&self, name: &str) -> Result<usize, String> {
        let coords: Vec<usize> = name.split(',').map(|it| it.trim().parse().unwrap_or(0)).collect();
        let axes = || coords.iter().zip(&self.size).rev();
        if coords.len() != self.size.len() || axes().any(|(&at, &size)| at == 0 || at > size) {
            return Err(format!("{name:?} is no cell; give a number from 1 for each axis"));
        }
        Ok(axes().fold(0, |cell, (at, size)| cell * size + at - 1))
    }

    pub(crate) fn coords(&self, mut cell: usize) -> Vec<usize> {
        let next = |&size| {
            let at = cell % size;
            cell /= size;
            at
        };
        self.size.iter().map(next).collect()
    }

    pub(crate) fn name(&self, cell: usize) -> String {
        join(self.coords(cell).iter().map(|at| at + 1), ",")
    }

    /// The rules, in words.
    pub(crate) fn game(&self) -> String {
        let it = &self.options;
        let options = [
            (it.gravity, "gravity".into()),
            (it.wrap, "wrap".into()),
            (it.exact, "exact".into()),
            (it.misere, "misere".into()),
            (it.caro, "caro".into()),
            (it.maker_breaker, "maker_breaker".into()),
            (it.count_lines, "count_lines".into()),
            (!it.per_turn.is_empty(), format!("per_turn {:?}", it.per_turn)),
            (!it.blocked.is_empty(), format!("blocked {}", join(&it.blocked, " "))),
        ];
        let options = options.into_iter().filter(|it| it.0).map(|it| format!(", {}", it.1));
        format!("{} with line {}{}", join(&self.size, "×"), self.line, join(options, ""))
    }
}

pub(crate) fn join(items: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}
