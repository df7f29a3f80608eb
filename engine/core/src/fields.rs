//! How the SDK's types are written by serde, which the SDK itself does not depend on.

use noughts_sdk::{Cell, CellView, Mark, Move, MoveParts, Report, Seats, View};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Seats")]
pub(crate) struct SeatsFields(u64);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Report")]
pub(crate) struct ReportFields {
    best: Option<Move>,
    nodes: u64,
    depth: Option<u32>,
    score: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "MoveParts")]
pub(crate) struct MovePartsFields {
    #[serde(skip_serializing_if = "is_default")]
    from: Option<Cell>,
    #[serde(skip_serializing_if = "is_default")]
    to: Option<Cell>,
    #[serde(skip_serializing_if = "is_default")]
    mark: Option<Mark>,
    #[serde(skip_serializing_if = "is_default")]
    word: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "View")]
pub(crate) struct ViewFields {
    #[serde(serialize_with = "write_cells", deserialize_with = "read_cells")]
    cells: Vec<CellView>,
    status: String,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CellView")]
struct CellFields {
    #[serde(skip_serializing_if = "is_default")]
    mark: Option<Mark>,
    #[serde(skip_serializing_if = "is_default")]
    claim: Option<Mark>,
    #[serde(default, skip_serializing_if = "is_default")]
    blocked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    closed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    winning: bool,
}

#[derive(Serialize, Deserialize)]
struct OneCell(#[serde(with = "CellFields")] CellView);

fn write_cells<S: Serializer>(cells: &[CellView], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(cells.iter().copied().map(OneCell))
}

fn read_cells<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<CellView>, D::Error> {
    Ok(Vec::deserialize(from)?.into_iter().map(|OneCell(cell)| cell).collect())
}
