//! What changed between two interfaces.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use serde::Serialize;

use crate::keys::SymbolKey;
use crate::{Interface, Symbol, Target, Value};

/// The differences between an expected interface and the one that was found.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// Changes to the library's name, target, needed libraries and versions.
    pub library: Vec<Change<String>>,
    /// Symbols that were not expected.
    pub added: Vec<&'a Symbol<'a>>,
    /// Symbols that were not found.
    pub removed: Vec<&'a Symbol<'a>>,
    /// Symbols on both sides that differ.
    pub changed: Vec<ChangedSymbol<'a>>,
    /// Symbols whose alignment differs, which does not count as a difference. ELF does not record
    /// alignment: it is inferred from the address, so it varies when a variable merely moves.
    pub realigned: Vec<ChangedSymbol<'a>>,
}

/// A key whose value differs. `None` stands for an absent key.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change<T> {
    /// The key, as IFS text spells it.
    pub key: &'static str,
    /// Its value in the expected interface.
    pub expected: Option<T>,
    /// Its value in the other.
    pub found: Option<T>,
}

/// A symbol, and how it differs.
#[derive(Debug, Serialize)]
pub struct ChangedSymbol<'a> {
    /// The symbol as it was found.
    pub symbol: &'a Symbol<'a>,
    /// Its keys that differ.
    pub changes: Vec<Change<Value<'a>>>,
}

impl<T: PartialEq> Change<T> {
    fn between(key: &'static str, expected: Option<T>, found: Option<T>) -> Option<Self> {
        (expected != found).then_some(Self {
            key,
            expected,
            found,
        })
    }
}

impl<'a> Comparison<'a> {
    /// Whether there is no difference.
    pub fn is_same(&self) -> bool {
        self.library.is_empty()
            && self.added.is_empty()
            && self.removed.is_empty()
            && self.changed.is_empty()
    }

    fn compare_symbol(&mut self, expected: &'a Symbol, symbol: &'a Symbol) {
        let changes: Vec<_> = SymbolKey::all()
            // A warning is a note by the author of the text, which no library holds.
            .filter(|key| !matches!(key, SymbolKey::Warning | SymbolKey::Align))
            .filter_map(|key| {
                Change::between(key.name(), expected.property(key), symbol.property(key))
            })
            .collect();
        if !changes.is_empty() {
            self.changed.push(ChangedSymbol { symbol, changes });
            return;
        }
        let alignment = |symbol: &Symbol| Some(Value::Number(symbol.alignment()));
        let key = SymbolKey::Align.name();
        if let Some(change) = Change::between(key, alignment(expected), alignment(symbol)) {
            let changes = vec![change];
            self.realigned.push(ChangedSymbol { symbol, changes });
        }
    }
}

impl Interface<'_> {
    /// How `found` differs from this interface. Parts of the target that either leaves open are not compared.
    pub fn compare<'a>(&'a self, found: &'a Interface) -> Comparison<'a> {
        let mut comparison = Comparison {
            library: compare_libraries(self, found),
            ..Comparison::default()
        };
        // Only some linkers write a symbol for each version, and the versions are compared anyway.
        let [mut expected, mut found] = [&self.symbols, &found.symbols].map(|symbols| {
            let symbols = symbols.iter().filter(|it| !it.is_version_marker());
            symbols.peekable()
        });
        while let (Some(&ours), Some(&theirs)) = (expected.peek(), found.peek()) {
            match ours.identity().cmp(&theirs.identity()) {
                Ordering::Less => comparison.removed.extend(expected.next()),
                Ordering::Greater => comparison.added.extend(found.next()),
                Ordering::Equal => {
                    comparison.compare_symbol(ours, theirs);
                    expected.next();
                    found.next();
                }
            }
        }
        comparison.removed.extend(expected);
        comparison.added.extend(found);
        comparison
    }
}

fn compare_libraries(expected: &Interface, found: &Interface) -> Vec<Change<String>> {
    let change = |key, value: fn(&Interface) -> Option<String>| {
        Change::between(key, value(expected), value(found))
    };
    let mut changes = Vec::new();
    changes.extend(change("SoName", |it| {
        it.soname.as_deref().map(str::to_owned)
    }));
    changes.extend(compare_targets(&expected.target, &found.target));
    changes.extend(change("NeededLibs", |it| {
        (!it.needed.is_empty()).then(|| it.needed.join(", "))
    }));

    let [ours, theirs] = [&expected.versions, &found.versions].map(|versions| {
        let names = versions.iter().map(|version| version.name.to_string());
        names.collect::<BTreeSet<_>>()
    });
    for name in ours.symmetric_difference(&theirs) {
        let (expected, found) = (ours.get(name).cloned(), theirs.get(name).cloned());
        changes.extend(Change::between("VersionDefinitions", expected, found));
    }
    changes
}

/// The fields that differ, among those that both targets state.
fn compare_targets(expected: &Target, found: &Target) -> impl Iterator<Item = Change<String>> {
    let pairs = expected.comparable_fields().zip(found.comparable_fields());
    pairs.filter_map(|((key, expected), (_, found))| {
        Change::between(key, Some(expected?), Some(found?))
    })
}
