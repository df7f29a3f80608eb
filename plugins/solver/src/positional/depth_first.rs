//! Tries the likeliest move first. It suits draws, where one good defence a position is enough.

use super::examine::{Examined, Examiner, Settled};
use super::node::Node;
use crate::budget::{Allowance, Attempt};
use crate::table::hash;

pub(super) fn solve<const W: usize>(
    examiner: &mut Examiner<W>,
    root: &Node<W>,
    allowance: &mut Allowance,
) -> Attempt<Settled> {
    examiner.moves.clear();
    examiner.jumps = 0;
    search(examiner, root, true, allowance)
}

fn search<const W: usize>(
    examiner: &mut Examiner<W>,
    node: &Node<W>,
    is_root: bool,
    allowance: &mut Allowance,
) -> Attempt<Settled> {
    let (prover, first, before) = (examiner.prover, examiner.moves.len(), allowance.nodes());
    let key = match examiner.examine(node, is_root, usize::MAX, allowance)? {
        Examined::Settled(settled) => return Ok(settled),
        Examined::Open(key) => key,
    };
    let mut settled = (false, examiner.moves.get(first).copied());
    let (mut index, end) = (first, examiner.moves.len());
    while let Some(&cell) = examiner.moves.get(index) {
        let child = prover.masks.after(*node, cell);
        let may_wait = index > first && index < end;
        index += 1;
        let name = || hash(child.marks.map(|marks| marks.0).as_flattened());
        let Some(_claim) = allowance.claim(may_wait, name) else {
            examiner.moves.push(cell);
            continue;
        };
        if !search(examiner, &child, false, allowance)?.0 {
            settled = (true, Some(cell));
            break;
        }
    }
    examiner.moves.truncate(first);
    examiner.record(node.mover, key, settled, allowance.nodes() - before);
    Ok(settled)
}
