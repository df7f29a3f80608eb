//! The names that a file uses, also in code that never runs. They are read from its compiled form
//! (`ldump.c` and `lopcodes.h` of Lua 5.4), where the compiler has already told globals from locals.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use mlua::Lua;

use super::sources::compile_file;

const LOADK: u32 = 3;
const GETUPVAL: u32 = 9;
const GETTABUP: u32 = 11;
const GETTABLE: u32 = 12;
const GETFIELD: u32 = 14;
const SETTABUP: u32 = 15;
const SETFIELD: u32 = 18;
const SELF: u32 = 20;
const NOT: u32 = 51;
const EQK: u32 = 60;
const TEST: u32 = 66;
const TESTSET: u32 = 67;

#[derive(Default)]
pub(super) struct Names {
    /// In the order of their lines.
    pub reads: Vec<GlobalRead>,
    /// Assignments to globals, with their lines.
    pub writes: Vec<(String, usize)>,
    /// Calls with a colon, with their lines.
    pub methods: Vec<(String, usize)>,
    pub locals: BTreeSet<String>,
    pub fields_read: BTreeSet<String>,
    pub fields_set: BTreeSet<String>,
    /// The arguments of `require`, where they are constants.
    pub required: Vec<String>,
}

pub(super) struct GlobalRead {
    pub name: String,
    /// `floor` in `math.floor`.
    pub field: Option<String>,
    /// The value is only tested, as in `if DEBUG then` or `table.unpack or unpack`.
    pub is_test: bool,
    pub line: usize,
    /// The lines of the function that it is in. They are `0..=0` at the top level.
    pub function: RangeInclusive<usize>,
}

impl GlobalRead {
    /// `math.floor`, or `print`.
    pub fn path(&self) -> String {
        self.field.iter().fold(self.name.clone(), |name, field| format!("{name}.{field}"))
    }
}

impl Names {
    /// A file that does not compile has none.
    pub fn of(text: &str) -> Self {
        /// The signature, the sizes of the types, two sample numbers and the count of upvalues.
        const HEADER: usize = 32;
        let mut names = Self::default();
        if let Ok(chunk) = compile_file(&Lua::new(), "", text).map(|chunk| chunk.dump(false)) {
            names.read_function(&mut Bytes(&chunk[HEADER..]), None);
        }
        names.reads.sort_by_key(|read| read.line);
        names
    }

    /// `outer` says which upvalues of the function around this one are the table of globals.
    fn read_function(&mut self, bytes: &mut Bytes, outer: Option<&[bool]>) -> Option<()> {
        let _source = bytes.text()?;
        let function = bytes.size()?..=bytes.size()?;
        bytes.take(3)?;
        let code = bytes.list(|bytes| Some(u32::from_ne_bytes(bytes.take(4)?.try_into().ok()?)))?;
        let constants = bytes.list(Bytes::constant)?;
        let is_globals = bytes.list(|bytes| {
            let &[is_local, index, _] = bytes.take(3)? else { return None };
            Some(outer.is_none_or(|outer| is_local == 0 && outer[usize::from(index)]))
        })?;
        bytes.list(|bytes| self.read_function(bytes, Some(&is_globals)))?;
        let lines = bytes.lines(*function.start())?;
        let locals = bytes.list(|bytes| Some((bytes.text()?, bytes.size()?, bytes.size()?).0))?;
        self.locals.extend(locals.into_iter().filter(|name| !name.starts_with('(')));
        bytes.list(Bytes::text)?;

        // Each instruction is its operation and the operands A, B and C.
        let at = |place: usize| {
            let word = code.get(place).copied().unwrap_or_default();
            let operand = |shift: u32| (word >> shift & 0xff) as usize;
            (word & 0x7f, operand(7), operand(16), operand(24))
        };
        let constant = |index: usize| constants.get(index).cloned().unwrap_or_default();
        let loaded = |place: usize| constant((code[place] >> 15) as usize);
        for (place, &line) in lines.iter().enumerate() {
            let (name, register, mut after) = match at(place) {
                (GETTABUP, a, b, c) if is_globals[b] => (constant(c), a, place + 1),
                (SETTABUP, a, b, _) if is_globals[a] => {
                    self.writes.push((constant(b), line));
                    continue;
                }
                // A long name, or one past a function's 256th constant, goes through registers.
                (GETUPVAL, a, b, _) if is_globals[b] && at(place + 1).0 == LOADK => {
                    if !matches!(at(place + 2), (GETTABLE, _, table, _) if table == a) {
                        self.writes.push((loaded(place + 1), line));
                        continue;
                    }
                    (loaded(place + 1), at(place + 2).1, place + 3)
                }
                (operation, _, b, c) => {
                    let has_constant = code[place] >> 15 & 1 == 1;
                    match operation {
                        GETFIELD | GETTABUP => _ = self.fields_read.insert(constant(c)),
                        SETFIELD | SETTABUP => _ = self.fields_set.insert(constant(b)),
                        // It may be a key that does not fit in an operand.
                        LOADK if code[place] >> 15 > 0xff => {
                            _ = self.fields_set.insert(loaded(place))
                        }
                        SELF if has_constant => self.methods.push((constant(c), line)),
                        _ => {}
                    }
                    continue;
                }
            };
            let mut field = None;
            match at(after) {
                (LOADK, ..) if name == "require" => self.required.push(loaded(after)),
                (GETFIELD, _, b, c) if b == register => {
                    (field, after) = (Some(constant(c)), after + 1)
                }
                _ => {}
            }
            let is_test = matches!(at(after),
                (TEST | EQK, tested, _, _) | (TESTSET | NOT, _, tested, _) if tested == register);
            self.reads.push(GlobalRead { name, field, is_test, line, function: function.clone() });
        }
        Some(())
    }
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Seven bits in each byte. The last byte has its top bit set.
    fn size(&mut self) -> Option<usize> {
        let digits = self.take(self.0.iter().position(|&byte| byte >= 0x80)? + 1)?;
        Some(digits.iter().fold(0, |size, &byte| size << 7 | usize::from(byte & 0x7f)))
    }

    fn text(&mut self) -> Option<String> {
        let length = self.size()?.saturating_sub(1);
        Some(String::from_utf8_lossy(self.take(length)?).into())
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.size()?).map(|_| item(self)).collect()
    }

    /// It is empty unless it is text.
    fn constant(&mut self) -> Option<String> {
        match i32::from(self.take(1)?[0] & 0xf) {
            mlua::ffi::LUA_TSTRING => self.text(),
            mlua::ffi::LUA_TNUMBER => self.take(8).map(|_| String::new()),
            _ => Some(String::new()),
        }
    }

    /// The line of each instruction: a step from the one before, or -128 for one in a second list.
    fn lines(&mut self, mut line: usize) -> Option<Vec<usize>> {
        let steps = self.list(|bytes| Some(bytes.take(1)?[0] as i8))?;
        let mut listed = self.list(|bytes| Some((bytes.size()?, bytes.size()?).1))?.into_iter();
        let follow = |step: i8| {
            line = if step == i8::MIN {
                listed.next()?
            } else {
                line.checked_add_signed(step.into())?
            };
            Some(line)
        };
        steps.into_iter().map(follow).collect()
    }
}
