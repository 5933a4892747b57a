//! Which definition of each weak default and vector the linker chose.

use std::collections::HashMap;

use super::Image;
use crate::Result;
use crate::budget::Budget;
use crate::limits;
use crate::notes::DEFAULT_HANDLER;

/// A weak default or an interrupt vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replaceable {
    /// Its path. The handler of vectors that have none is `default` in their table's module. A device
    /// crate's vectors have only their names.
    pub path: String,
    /// Its linker symbol.
    pub symbol: String,
    /// Whether it is a vector.
    pub is_vector: bool,
    /// The definition that the image uses.
    pub chosen: Definition,
}

/// Who defines a [`Replaceable`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    /// Nothing replaced the default.
    Default,
    /// The override or handler with this path.
    Override(String),
    /// One of these overrides or handlers. A link with several should have failed.
    Conflict(Vec<String>),
    /// Something that only has the same symbol, such as a C function.
    Foreign,
    /// The default or a foreign definition. A stripped file does not say which.
    Unknown,
}

impl Image {
    /// Its weak defaults, then its vectors.
    pub fn replaceables(&self) -> Result<Vec<Replaceable>> {
        let notes = self.notes()?;
        let mut overrides = HashMap::<_, Vec<_>>::new();
        for each in &notes.overrides {
            overrides
                .entry(&*each.id)
                .or_default()
                .push(each.path.clone());
        }
        let mut budget = Budget::new(limits::METADATA);
        let mut all = Vec::new();
        let mut add = |path: String, id: &str, symbol: &str, is_vector: bool| {
            // A symbol that contains the default's generated identity cannot be defined from C or a linker
            // script, which do not know it. So only a noted override can have replaced that default.
            let is_private = !is_vector && symbol.contains(id);
            let replacements = overrides.get(id).map_or(&[][..], Vec::as_slice);
            let lengths = replacements
                .iter()
                .chain([&path])
                .map(|path| size_of::<String>() + path.len());
            budget.spend_bytes(lengths.sum::<usize>() as u64)?;
            let chosen = match replacements {
                [] if is_private => Definition::Default,
                [] => Definition::Unknown,
                [path] => Definition::Override(path.clone()),
                several => Definition::Conflict(several.to_vec()),
            };
            all.push(Replaceable {
                path,
                symbol: symbol.to_owned(),
                is_vector,
                chosen,
            });
            Result::<()>::Ok(())
        };
        for default in &notes.defaults {
            add(default.path.clone(), &default.id, &default.symbol, false)?;
        }
        for table in &notes.vector_tables {
            let module = table
                .path
                .rsplit_once("::")
                .map_or("", |(module, _)| module);
            for vector in &table.vectors {
                add(format!("{module}::{vector}"), vector, vector, true)?;
            }
            add(
                format!("{module}::default"),
                DEFAULT_HANDLER,
                DEFAULT_HANDLER,
                true,
            )?;
        }
        for vector in &notes.foreign_vectors {
            if vector != DEFAULT_HANDLER {
                add(vector.clone(), vector, vector, true)?;
            } else if notes.vector_tables.is_empty() {
                add("default".to_owned(), vector, vector, true)?;
            }
        }
        self.settle_by_symbols(&mut all);
        Ok(all)
    }

    /// The symbol of a default that stayed is an alias of a Rust item. That of a foreign definition stands alone.
    fn settle_by_symbols(&self, all: &mut [Replaceable]) {
        let mut unknown = all
            .iter_mut()
            .filter(|each| each.chosen == Definition::Unknown)
            .peekable();
        if unknown.peek().is_none() || !self.symbols().has_local_rust_names() {
            return;
        }
        let foreign: HashMap<_, _> = self
            .symbols()
            .each_with_rust_alias()
            .map(|(name, has_alias)| (self.undecorated(name), !has_alias))
            .collect();
        for each in unknown {
            each.chosen = match foreign.get(each.symbol.as_bytes()) {
                Some(true) => Definition::Foreign,
                _ => Definition::Default,
            };
        }
    }
}
