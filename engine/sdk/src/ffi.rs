//! Conversions that both sides of the ABI need.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};

use crate::{Fault, FaultKind, Kind, Proof, Report, Value, Verdict, abi};

/// The `size` field of a struct as this release knows it.
pub(crate) const fn size<T>() -> u32 {
    size_of::<T>() as u32
}

/// Copies a struct of `size` bytes that may be older or newer than ours.
///
/// # Safety
/// `source` has `size` readable bytes, and all zeros is a valid `T`.
#[inline]
pub(crate) unsafe fn read_prefix<T: Copy>(source: *const T, size: u32) -> T {
    if size as usize >= size_of::<T>() {
        // SAFETY: a whole `T` is readable. A copy of a fixed size needs no call to `memcpy`.
        return unsafe { source.read_unaligned() };
    }
    let mut copy = std::mem::MaybeUninit::<T>::zeroed();
    // SAFETY: no more is read than the caller guarantees, or written than a `T` holds.
    unsafe {
        copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(source.cast(), size as usize);
        copy.assume_init()
    }
}

/// Copies a struct that begins with its size.
///
/// # Safety
/// `source` is null or points to such a struct of the ABI.
#[inline]
pub(crate) unsafe fn read_sized<T: Copy>(source: *const T) -> Option<T> {
    // SAFETY: the struct gives its own size, and zero is valid for every field in the ABI.
    (!source.is_null()).then(|| unsafe { read_prefix(source, source.cast::<u32>().read()) })
}

/// Copies an array of structs that begin with their size.
///
/// # Safety
/// `first` is null or points to `count` such structs of the ABI.
pub(crate) unsafe fn read_sized_array<T: Copy>(first: *const T, count: u32) -> Vec<T> {
    if first.is_null() || count == 0 {
        return Vec::new();
    }
    // SAFETY: the first element's size is the stride of the array.
    unsafe {
        let stride = first.cast::<u32>().read();
        (0..count as usize)
            .map(|index| read_prefix(first.byte_add(index * stride as usize), stride))
            .collect()
    }
}

/// # Safety
/// `first` is null or points to `count` items that outlive `'a`.
#[inline]
pub(crate) unsafe fn slice<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: as the caller promises.
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

/// # Safety
/// `text` is null or a C string that outlives `'a`.
pub(crate) unsafe fn text<'a>(text: *const c_char) -> Cow<'a, str> {
    if text.is_null() {
        return Cow::Borrowed("");
    }
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(text) }.to_string_lossy()
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Reads a fixed buffer, even one that was filled to its end.
pub(crate) fn read_buffer(buffer: &[c_char]) -> String {
    let bytes: Vec<u8> =
        buffer.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Writes as many whole characters as fit before a closing zero.
pub(crate) fn write_buffer(buffer: &mut [c_char], text: &str) {
    let fitting = &text[..text.floor_char_boundary(buffer.len() - 1)];
    for (slot, byte) in buffer.iter_mut().zip(fitting.bytes().chain([0])) {
        *slot = byte as c_char;
    }
}

#[inline]
pub(crate) fn index_to_raw(index: Option<usize>) -> u32 {
    // One too large for the ABI must stay out of range, and not turn into a valid one.
    index.map_or(abi::NONE, |index| index.min(abi::NONE as usize - 1) as u32)
}

#[inline]
pub(crate) fn present(raw: u32) -> Option<u32> {
    (raw != abi::NONE).then_some(raw)
}

/// Keeps alive whatever the structs of the ABI point to.
#[derive(Default)]
pub(crate) struct Keep {
    texts: Vec<CString>,
    lists: Vec<Vec<*const c_char>>,
    integers: Vec<Vec<i64>>,
    values: Vec<Vec<abi::Value>>,
}

impl Keep {
    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        self.texts.push(c_string(text));
        self.texts[self.texts.len() - 1].as_ptr()
    }

    pub(crate) fn texts(&mut self, texts: &[String]) -> *const *const c_char {
        let list = texts.iter().map(|text| self.text(text)).collect();
        keep_in(&mut self.lists, list)
    }

    pub(crate) fn values<'a>(
        &mut self,
        values: impl IntoIterator<Item = Option<&'a Value>>,
    ) -> *const abi::Value {
        let list: Vec<_> = values.into_iter().map(|value| self.value(value)).collect();
        if list.is_empty() { std::ptr::null() } else { keep_in(&mut self.values, list) }
    }

    fn value(&mut self, value: Option<&Value>) -> abi::Value {
        let mut raw = abi::Value {
            size: size::<abi::Value>(),
            kind: value.map_or(abi::KIND_UNSET, |value| value.kind().to_raw()),
            integer: 0,
            number: 0.0,
            text: std::ptr::null(),
            integers: std::ptr::null(),
            cells: std::ptr::null(),
            count: 0,
        };
        match value {
            None => {}
            Some(Value::Bool(flag)) => raw.integer = (*flag).into(),
            Some(Value::Integer(integer)) => raw.integer = *integer,
            Some(Value::Number(number)) => raw.number = *number,
            Some(Value::Text(text)) => raw.text = self.text(text),
            Some(Value::Integers(list)) => {
                (raw.integers, raw.count) =
                    (keep_in(&mut self.integers, list.clone()), list.len() as u32)
            }
            Some(Value::Cells(list)) => {
                (raw.cells, raw.count) = (self.texts(list), list.len() as u32)
            }
        }
        raw
    }
}

fn keep_in<T>(kept: &mut Vec<Vec<T>>, list: Vec<T>) -> *const T {
    let first = list.as_ptr();
    kept.push(list);
    first
}

const KINDS: [(Kind, u32); 6] = [
    (Kind::Bool, abi::KIND_BOOL),
    (Kind::Integer, abi::KIND_INTEGER),
    (Kind::Number, abi::KIND_NUMBER),
    (Kind::Text, abi::KIND_TEXT),
    (Kind::Integers, abi::KIND_INTEGERS),
    (Kind::Cells, abi::KIND_CELLS),
];
const FAULT_KINDS: [(FaultKind, u32); 3] = [
    (FaultKind::Failed, abi::FAULT_FAILED),
    (FaultKind::Refused, abi::FAULT_REFUSED),
    (FaultKind::Rules, abi::FAULT_RULES),
];
const PROOFS: [(Proof, u32); 3] =
    [(Proof::Win, abi::PROOF_WIN), (Proof::Draw, abi::PROOF_DRAW), (Proof::Loss, abi::PROOF_LOSS)];

fn code_of<T: PartialEq>(table: &[(T, u32)], item: &T) -> u32 {
    table.iter().find(|(known, _)| known == item).map_or(0, |&(_, code)| code)
}

fn item_of<T: Copy>(table: &[(T, u32)], code: u32) -> Option<T> {
    table.iter().find(|&&(_, known)| known == code).map(|&(item, _)| item)
}

/// The bits of those flags that are on.
pub(crate) fn bits<const N: usize>(flags: [(bool, u32); N]) -> u32 {
    flags.iter().filter(|(on, _)| *on).map(|(_, bit)| bit).sum()
}

impl Kind {
    pub(crate) fn to_raw(self) -> u32 {
        code_of(&KINDS, &self)
    }

    pub(crate) fn from_raw(code: u32) -> Option<Self> {
        item_of(&KINDS, code)
    }
}

impl Value {
    /// # Safety
    /// The pointers that go with `raw.kind` are valid.
    pub(crate) unsafe fn from_raw(raw: &abi::Value) -> Option<Self> {
        let count = raw.count as usize;
        // SAFETY: only the pointers that go with the kind are followed.
        Some(unsafe {
            match Kind::from_raw(raw.kind)? {
                Kind::Bool => Self::Bool(raw.integer != 0),
                Kind::Integer => Self::Integer(raw.integer),
                Kind::Number => Self::Number(raw.number),
                Kind::Text => Self::Text(text(raw.text).into_owned()),
                Kind::Integers => Self::Integers(slice(raw.integers, count).to_vec()),
                Kind::Cells => Self::Cells(
                    slice(raw.cells, count).iter().map(|&cell| text(cell).into_owned()).collect(),
                ),
            }
        })
    }
}

impl abi::Fault {
    pub(crate) const EMPTY: Self =
        Self { kind: abi::FAULT_FAILED, option: [0; _], message: [0; _] };

    #[cold]
    pub(crate) fn set(&mut self, fault: &Fault) {
        self.kind = code_of(&FAULT_KINDS, &fault.kind());
        write_buffer(&mut self.option, fault.option().unwrap_or_default());
        write_buffer(&mut self.message, fault.message());
    }

    /// Reads the fault, and leaves the buffer ready for the next call.
    #[cold]
    pub(crate) fn take(&mut self, call: &str) -> Fault {
        let (option, message) = (read_buffer(&self.option), read_buffer(&self.message));
        let message = if message.is_empty() {
            format!("`{call}` failed and gave no reason")
        } else {
            message
        };
        let fault =
            Fault::new(item_of(&FAULT_KINDS, self.kind).unwrap_or(FaultKind::Failed), message);
        *self = Self::EMPTY;
        if option.is_empty() { fault } else { fault.in_option(&option) }
    }
}

impl Report {
    pub(crate) fn to_raw(self) -> abi::Report {
        abi::Report {
            size: size::<abi::Report>(),
            best: self.best.unwrap_or(abi::NONE),
            nodes: self.nodes,
            depth: self.depth.unwrap_or(0),
            has_score: self.score.is_some(),
            score: self.score.unwrap_or(0.0),
        }
    }

    pub(crate) fn from_raw(raw: abi::Report) -> Self {
        Self {
            best: present(raw.best),
            nodes: raw.nodes,
            depth: (raw.depth != 0).then_some(raw.depth),
            score: (raw.has_score && raw.score.is_finite()).then_some(raw.score),
        }
    }
}

impl Verdict {
    pub(crate) fn to_raw(self) -> abi::Verdict {
        abi::Verdict {
            mv: self.mv.unwrap_or(abi::NONE),
            proof: self.proof.map_or(abi::PROOF_UNKNOWN, |proof| code_of(&PROOFS, &proof)),
            estimate: self.estimate.unwrap_or(f64::NAN),
        }
    }

    pub(crate) fn from_raw(raw: abi::Verdict) -> Self {
        Self {
            mv: present(raw.mv),
            proof: item_of(&PROOFS, raw.proof),
            estimate: raw.estimate.is_finite().then(|| raw.estimate.clamp(-1.0, 1.0)),
        }
    }
}
