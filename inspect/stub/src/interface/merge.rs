//! Makes one sorted, consistent interface of several files, or of the repeats within one.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::mem;

use super::aliases;
use crate::error::{Shown, fail};
use crate::keys::SymbolKey;
use crate::{Dialect, Error, Interface, Symbol, SymbolType, Target, VersionDefinition, Warning};

/// What one input holds.
pub(crate) struct Part<'a> {
    pub name: &'a str,
    pub interface: Interface<'a>,
}

pub(crate) fn merge<'a>(
    mut parts: Vec<Part<'a>>,
    dialect: Dialect,
    warnings: &mut Vec<Warning>,
) -> Result<Interface<'a>, Error> {
    let Some((first, later)) = parts.split_first() else {
        fail!("there is no input");
    };
    for part in later {
        check_same_library(first, part)?;
    }
    let versions = match dialect {
        Dialect::Full => merge_versions(&parts)?,
        Dialect::Llvm => Vec::new(),
    };

    let mut symbols = Symbols::take_from(&mut parts);
    if dialect == Dialect::Llvm {
        symbols.reduce_to_llvm(warnings);
    }
    let mut symbols = symbols.sort_and_merge(dialect)?;
    check_default_versions(&symbols)?;
    aliases::validate(&symbols)?;
    aliases::elect_leaders(&mut symbols);

    let mut merged = parts.swap_remove(0).interface;
    if dialect == Dialect::Llvm {
        merged.target.forget_abi();
    }
    Ok(Interface {
        versions,
        symbols,
        ..merged
    })
}

fn conflict<T: Display>(
    subject: impl Display,
    (first, first_file): (Option<T>, &str),
    (second, second_file): (Option<T>, &str),
) -> Error {
    let (first, second) = (Shown(first), Shown(second));
    Error::new(format_args!(
        "{subject} is {first} in {first_file}, but {second} in {second_file}"
    ))
}

fn list(names: &[impl std::borrow::Borrow<str>]) -> Option<String> {
    (!names.is_empty()).then(|| names.join(", "))
}

fn check_same_library(first: &Part, later: &Part) -> Result<(), Error> {
    let differs = |key, value: fn(&Interface) -> Option<String>| {
        let values = [first, later].map(|part| value(&part.interface));
        let [ours, theirs] = values;
        Err(conflict(key, (ours, first.name), (theirs, later.name)))
    };
    let (ours, theirs) = (&first.interface, &later.interface);
    if ours.soname != theirs.soname {
        return differs("SoName", |it| it.soname.as_deref().map(str::to_owned));
    }
    if ours.needed != theirs.needed {
        return differs("NeededLibs", |it| list(&it.needed));
    }
    if theirs.target != Target::default() && !ours.target.is_spelt_like(&theirs.target) {
        return differs("Target", |it| it.target.summary());
    }
    Ok(())
}

/// The versions of every part, in order of appearance. A part that lists none defines those that it uses.
fn merge_versions<'a>(parts: &[Part<'a>]) -> Result<Vec<VersionDefinition<'a>>, Error> {
    let mut merged: Vec<VersionDefinition> = Vec::new();
    let mut known = HashMap::new();
    for part in parts {
        for version in &part.interface.versions {
            let (earlier, file) = *known.entry(&*version.name).or_insert_with(|| {
                merged.push(version.clone());
                (version, part.name)
            });
            if earlier.parents != version.parents {
                return Err(conflict(
                    format_args!("Parents of `{}`", version.name),
                    (list(&earlier.parents), file),
                    (list(&version.parents), part.name),
                ));
            }
        }
    }

    let mut known: HashSet<&str> = known.into_keys().collect();
    for part in parts {
        for symbol in &part.interface.symbols {
            let Some(version) = symbol.own_version().filter(|it| !known.contains(it)) else {
                continue;
            };
            if !part.interface.versions.is_empty() {
                fail!(
                    "{}: `{}` has the version `{version}`, which is not in VersionDefinitions",
                    part.name,
                    symbol.name
                );
            }
            known.insert(version);
            merged.push(VersionDefinition {
                name: version.to_owned().into(),
                parents: Vec::new(),
            });
        }
    }
    Ok(merged)
}

/// `symbols` are sorted.
fn check_default_versions(symbols: &[Symbol]) -> Result<(), Error> {
    for versions in symbols.chunk_by(|left, right| left.name == right.name) {
        let mut defaults = versions
            .iter()
            .filter(|symbol| !symbol.non_default)
            .filter_map(Symbol::own_version);
        if let (Some(first), Some(second)) = (defaults.next(), defaults.next()) {
            fail!(
                "`{}` has two default versions, `{first}` and `{second}`; give one `DefaultVersion: false`",
                versions[0].name
            );
        }
    }
    Ok(())
}

/// The symbols of every part, in the order of the input.
struct Symbols<'a> {
    all: Vec<Symbol<'a>>,
    /// Each part's name, after the index at which its symbols end.
    files: Vec<(usize, &'a str)>,
    /// The indices of the symbols to keep.
    order: Vec<usize>,
}

impl<'a> Symbols<'a> {
    fn take_from(parts: &mut [Part<'a>]) -> Self {
        let (mut all, mut files) = (Vec::new(), Vec::new());
        for part in parts {
            if all.is_empty() {
                all = mem::take(&mut part.interface.symbols);
            } else {
                all.append(&mut part.interface.symbols);
            }
            files.push((all.len(), part.name));
        }
        let order = (0..all.len()).collect();
        Self { all, files, order }
    }

    fn file_of(&self, index: usize) -> &'a str {
        self.files[self.files.partition_point(|&(end, _)| end <= index)].1
    }

    /// Leaves the versions of each name as repeats that agree, of which the first then wins.
    fn reduce_to_llvm(&mut self, warnings: &mut Vec<Warning>) {
        self.order.retain(|&index| !self.all[index].unique);
        if self.order.len() < self.all.len() {
            let dropped = self.all.len() - self.order.len();
            warnings.push(Warning::UniqueSymbolsDropped(dropped));
        }

        // llvm-ifs fails if two versions of a name differ in type or size. Here they all take those of the
        // default version, which is the one that new programs link to.
        let mut shapes = HashMap::new();
        for symbol in self.all.iter().filter(|symbol| symbol.non_default) {
            shapes.insert(symbol.name.clone(), (symbol.kind, symbol.size));
        }
        for symbol in self
            .all
            .iter()
            .filter(|it| !it.non_default && !it.undefined)
        {
            if let Some(shape) = shapes.get_mut(&symbol.name) {
                *shape = (symbol.kind, symbol.size);
            }
        }
        for symbol in &mut self.all {
            if let Some(&shape) = shapes.get(&symbol.name) {
                (symbol.kind, symbol.size) = shape;
            }
            *symbol = mem::take(symbol).into_llvm();
        }
    }

    fn sort_and_merge(mut self, dialect: Dialect) -> Result<Vec<Symbol<'a>>, Error> {
        // Symbols are large, so small keys are sorted in their stead, and each symbol moves once.
        let key = |&index: &usize| (&*self.all[index].name, index);
        let mut keys: Vec<_> = self.order.iter().map(key).collect();
        keys.sort_unstable_by(|left, right| {
            let version_and_index = |index: usize| (&self.all[index].version, index);
            let by_name = left.0.cmp(right.0);
            by_name.then_with(|| version_and_index(left.1).cmp(&version_and_index(right.1)))
        });

        let mut kept: Vec<usize> = Vec::with_capacity(keys.len());
        for (_, index) in keys {
            match kept.last_mut() {
                Some(last) if self.all[*last].identity() == self.all[index].identity() => {
                    *last = self.choose(*last, index, dialect)?;
                }
                _ => kept.push(index),
            }
        }
        gather(&mut self.all, kept);
        Ok(self.all)
    }

    /// Which of two entries for one symbol stands.
    fn choose(&self, first: usize, second: usize, dialect: Dialect) -> Result<usize, Error> {
        let (earlier, later) = (&self.all[first], &self.all[second]);
        let agree = |key: SymbolKey| {
            let (ours, theirs) = (earlier.property(key), later.property(key));
            if ours == theirs {
                return Ok(());
            }
            Err(conflict(
                format_args!("{} of `{}`", key.name(), earlier.label()),
                (ours, self.file_of(first)),
                (theirs, self.file_of(second)),
            ))
        };

        if dialect == Dialect::Full && (earlier.undefined || later.undefined) {
            // An undefined symbol has no size and often no type, so only the types that are stated must agree.
            let untyped = |symbol: &Symbol| symbol.undefined && symbol.kind == SymbolType::NoType;
            if !untyped(earlier) && !untyped(later) {
                agree(SymbolKey::Type)?;
            }
            return Ok(if later.undefined { first } else { second });
        }
        for key in SymbolKey::all() {
            if !matches!(
                key,
                SymbolKey::Undefined | SymbolKey::Weak | SymbolKey::Warning
            ) {
                agree(key)?;
            }
        }
        Ok(first)
    }
}

/// Leaves only the items at the distinct indices `wanted`, in that order, without a second copy of them all.
fn gather<T>(items: &mut Vec<T>, mut wanted: Vec<usize>) {
    let count = wanted.len();
    let mut is_wanted = vec![false; items.len()];
    for &index in &wanted {
        is_wanted[index] = true;
    }
    wanted.extend((0..items.len()).filter(|&index| !is_wanted[index]));

    // `wanted` is now a permutation. Follow each of its cycles, marking places as settled.
    for start in 0..wanted.len() {
        let mut place = start;
        loop {
            let source = mem::replace(&mut wanted[place], place);
            if source == start {
                break;
            }
            items.swap(place, source);
            place = source;
        }
    }
    items.truncate(count);
}
