//! The results of one of a script's functions, by the parts of the position that it read.
//!
//! Rules are pure, so a call that gets the same answers to its reads makes the same changes and
//! has the same result. The traces of earlier calls form a decision tree, which is followed
//! without running Lua. Most functions read a few cells, so one trace serves many positions.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::access::Access;

/// The cache starts again when it has this many steps, branches or items of results.
const MAX_STEPS: usize = 1 << 17;
const MAX_BRANCHES: usize = 28_000;
const MAX_ITEMS: usize = 1 << 18;
const MAX_TRACE: usize = 4096;
/// In place of a step's index, for the branch on a call's arguments.
const ROOT: u32 = u32::MAX;

/// An access and its answer. With no access it ends a trace, and the answer locates the result.
type Step = (Option<Access>, u64);

/// What the running call has read and changed.
#[derive(Default)]
pub(super) struct Trace {
    steps: Vec<Step>,
    /// The result also depends on something that is not in the steps, or the call has an effect.
    pub uncacheable: bool,
    /// By cell and kind of read, the last call that made it.
    read_in: Vec<[u64; 2]>,
    call: u64,
}

impl Trace {
    #[inline]
    pub fn begin(&mut self, cells: usize) {
        self.steps.clear();
        self.read_in.resize(cells, [0; 2]);
        (self.uncacheable, self.call) = (false, self.call + 1);
    }

    #[inline(always)]
    pub fn note(&mut self, access: Access, answer: u64) {
        // The answer to a second read follows from the steps so far.
        if let Access::Mark(cell) | Access::IsFree(cell) = access {
            let kind = usize::from(matches!(access, Access::Mark(_)));
            if std::mem::replace(&mut self.read_in[usize::from(cell)][kind], self.call) == self.call
            {
                return;
            }
        }
        match self.steps.len() < MAX_TRACE {
            true => self.steps.push((Some(access), answer)),
            false => self.uncacheable = true,
        }
    }
}

/// Where a call left the known traces, and how many steps it had made.
pub(super) struct Miss {
    branch: (u32, u64),
    depth: usize,
}

/// A result is a list of `T`.
#[derive(Default)]
pub(super) struct Cache<T> {
    /// Each trace from where it left the earlier ones, end to end.
    steps: Vec<Step>,
    /// Where to go on if a step has another answer than its own.
    branches: HashMap<(u32, u64), u32, FixedState>,
    items: Vec<T>,
}

impl<T: Copy> Cache<T> {
    /// `perform` makes an access, and gives its answer. After a miss, the caller undoes the changes.
    #[inline(always)]
    pub fn replay(
        &self,
        arguments: u64,
        mut perform: impl FnMut(Access) -> u64,
    ) -> Result<&[T], Miss> {
        let (mut branch, mut depth) = ((ROOT, arguments), 0);
        while let Some(&first) = self.branches.get(&branch) {
            for at in first.. {
                let (access, known) = self.steps[at as usize];
                let Some(access) = access else {
                    return Ok(&self.items[(known >> 32) as usize..known as u32 as usize]);
                };
                (branch, depth) = ((at, perform(access)), depth + 1);
                if branch.1 != known {
                    break;
                }
            }
        }
        Err(Miss { branch, depth })
    }

    /// Adds the call that `miss` came from.
    pub fn add(&mut self, miss: Miss, trace: &Trace, result: &[T]) {
        let Some(rest) = trace.steps.get(miss.depth..) else { return };
        if trace.uncacheable || result.len() > MAX_ITEMS {
            return;
        }
        if self.steps.len() + rest.len() >= MAX_STEPS
            || self.branches.len() >= MAX_BRANCHES
            || self.items.len() + result.len() > MAX_ITEMS
        {
            self.steps.clear();
            self.branches.clear();
            return self.items.clear();
        }
        self.branches.insert(miss.branch, self.steps.len() as u32);
        self.steps.extend_from_slice(rest);
        let start = self.items.len() as u64;
        self.items.extend_from_slice(result);
        self.steps.push((None, start << 32 | self.items.len() as u64));
    }
}
