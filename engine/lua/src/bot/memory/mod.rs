//! What a bot has learnt. It is kept outside the interpreters, each of which lasts for one game and
//! reads only the entries that its script uses. So a game costs the same however much there is.

mod entry;
mod link;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use entry::{Place, TableId, Value};
pub(super) use link::{Link, give_memory};
use noughts_sdk::Move;

/// The table that `game:memory()` gives.
const ROOT: TableId = 0;

/// A bot's memory for one set of rules. Its clones share it.
#[derive(Clone, Default)]
pub struct SharedMemory(Arc<Mutex<Memory>>);

impl SharedMemory {
    pub fn new(memory: Memory) -> Self {
        Self(Arc::new(Mutex::new(memory)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Memory> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tables that refer to each other by number. As text, each entry is a line: table, key and value.
#[derive(Default)]
pub struct Memory {
    entries: BTreeMap<Place, Value>,
    last_table: TableId,
    /// What each place held before each change since the last commit.
    journal: Vec<(Place, Option<Value>)>,
    /// At least the length of the text, with the tables that nothing refers to any more.
    size: usize,
    /// The size after those tables were last removed.
    collected_size: usize,
}

impl Memory {
    /// The limit for a memory's file.
    pub const MAX_BYTES: usize = 64 << 20;

    /// The error is the number of a line that is not an entry, from 0.
    pub fn parse(text: &str) -> Result<Self, usize> {
        let (mut entries, mut size, mut last_table) = (Vec::new(), 0, ROOT);
        for (number, line) in text.lines().enumerate() {
            let Some((place, Some(value))) = entry::parse(line) else { return Err(number) };
            size += entry::size(&place, &value);
            last_table = last_table.max(place.0).max(value.table().unwrap_or(ROOT));
            entries.push((place, value));
        }
        let entries = entries.into_iter().collect();
        Ok(Self { entries, last_table, journal: Vec::new(), size, collected_size: size })
    }

    /// Equal memories give equal text, whatever the order in which they were filled.
    pub fn to_text(&self) -> String {
        let (mut text, (tables, numbers)) = (String::with_capacity(self.size), self.reachable());
        for (number, table) in (ROOT..).zip(tables) {
            for ((_, key), value) in self.entries_of(table) {
                let renumbered = value.table().map(|table| Value::Table(numbers[&table]));
                entry::write(&mut text, number, key, renumbered.as_ref().or(Some(value)));
            }
        }
        text
    }

    pub fn is_empty(&self) -> bool {
        self.entries_of(ROOT).next().is_none()
    }

    /// Every move that it holds, with repeats.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        let values = self.entries.iter().flat_map(|((_, key), value)| [key, value]);
        values.filter_map(|value| if let Value::Move(mv) = *value { Some(mv) } else { None })
    }

    /// How many changes there have been since the last commit.
    pub fn change_count(&self) -> usize {
        self.journal.len()
    }

    /// The changes after the first `known`, as text for [`Memory::apply`].
    pub fn changes(&self, known: usize) -> String {
        let mut text = String::new();
        for (place, _) in self.journal.iter().skip(known) {
            entry::write(&mut text, place.0, &place.1, self.entries.get(place));
        }
        text
    }

    /// Makes the changes that were made to a copy of this memory.
    pub fn apply(&mut self, changes: &str) {
        changes.lines().filter_map(entry::parse).for_each(|(place, value)| self.set(place, value));
    }

    /// Makes the changes final, unless the text would be longer than `limit`. Says whether it did.
    pub fn commit(&mut self, limit: usize) -> bool {
        // Collecting each time that the size has doubled takes a constant time for each change.
        if self.size > limit.min(2 * self.collected_size + (1 << 20)) {
            let (_, kept) = self.reachable();
            let entries = self.entries.iter().filter(|((table, _), _)| kept.contains_key(table));
            let size = entries.map(|(place, value)| entry::size(place, value)).sum();
            if size > limit {
                return false;
            }
            self.entries.retain(|(table, _), _| kept.contains_key(table));
            (self.size, self.collected_size) = (size, size);
        }
        self.journal.clear();
        true
    }

    /// Undoes the changes since the last commit.
    pub fn roll_back(&mut self) {
        while let Some((place, old)) = self.journal.pop() {
            self.replace(&place, old);
        }
    }

    fn set(&mut self, place: Place, value: Option<Value>) {
        let named = value.as_ref().and_then(Value::table).unwrap_or(ROOT);
        self.last_table = self.last_table.max(place.0).max(named);
        let old = self.replace(&place, value);
        self.journal.push((place, old));
    }

    fn replace(&mut self, place: &Place, value: Option<Value>) -> Option<Value> {
        let size = |value: &Option<Value>| value.as_ref().map_or(0, |it| entry::size(place, it));
        self.size += size(&value);
        let old = match value {
            Some(value) => self.entries.insert(place.clone(), value),
            None => self.entries.remove(place),
        };
        self.size -= size(&old);
        old
    }

    fn entries_of(&self, table: TableId) -> impl Iterator<Item = (&Place, &Value)> {
        self.entries.range((table, Value::LEAST)..(table + 1, Value::LEAST))
    }

    /// The tables that the root leads to, breadth first, and the place of each in that list.
    fn reachable(&self) -> (Vec<TableId>, HashMap<TableId, TableId>) {
        let (mut tables, mut numbers, mut next) = (vec![ROOT], HashMap::from([(ROOT, ROOT)]), 0);
        while let Some(&table) = tables.get(next) {
            for inner in self.entries_of(table).filter_map(|(_, value)| value.table()) {
                numbers.entry(inner).or_insert_with(|| {
                    tables.push(inner);
                    tables.len() as TableId - 1
                });
            }
            next += 1;
        }
        (tables, numbers)
    }
}
