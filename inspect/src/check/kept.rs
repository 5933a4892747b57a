//! Statics and functions that are marked `used`.

use std::collections::HashSet;

use memchr::memmem;
use object::{Object, ObjectSymbol};

use super::objects::Objects;
use crate::origin::written_scope;
use crate::{Image, Memory, Symbol};

/// A `used` item in an object file.
pub(super) struct Kept {
    pub path: String,
    pub address: u64,
}

/// The users' own. Those that the macros make for other ends are judged by what they serve.
pub(super) fn all_in<'o>(objects: &'o Objects) -> impl Iterator<Item = Kept> + 'o {
    let retained = objects.definitions.iter().filter(|(_, it)| it.is_retained);
    retained.filter_map(|(&address, definition)| {
        let mut address = address;
        // A function cannot be `used` itself, so a static points at it.
        if demangled(definition.symbol).ends_with("::__LINKAGE_USED") {
            let (target, member) = (objects.word(address)?, objects.input_at(address)?.member);
            objects
                .input_at(target)
                .filter(|input| input.is_code && input.member == member)?;
            address = target;
        }
        let path = path_of(objects.definitions.get(&address)?.symbol)?;
        Some(Kept { path, address })
    })
}

fn demangled(symbol: &str) -> String {
    Symbol::new(symbol.as_bytes(), 0).name
}

/// What to call the item that has this symbol. `None` if the user did not write it.
pub(super) fn path_of(symbol: &str) -> Option<String> {
    let name = demangled(symbol);
    if let Some((scope, aligned)) = name.rsplit_once("::__LINKAGE_STORAGE_") {
        return Some(format!("{}::{aligned}", written_scope(scope)));
    } else if name.ends_with("::__LINKAGE_DEFAULT") {
        // The storage of a weak static does not have that static's name.
        return Some(format!("{}::_", written_scope(&name)));
    }
    // The second name of an aligned or weak item is `linkage_ID_NAME`.
    let is_alias = matches!(name.splitn(3, '_').collect::<Vec<_>>()[..], ["linkage", id, _] if id.len() == 10 && !name.contains("::"));
    let is_generated = is_alias
        || name.to_lowercase().contains("__linkage")
        || name.trim_start_matches('_').starts_with("linkage.");
    (!is_generated).then_some(name)
}

/// Tells whether a linked file has an item.
pub(super) struct Finder<'i> {
    image: &'i Image,
    /// `None` if the file is stripped.
    symbols: Option<HashSet<&'i str>>,
}

impl<'i> Finder<'i> {
    pub fn new(image: &'i Image) -> Self {
        let file = object::File::parse(image.bytes())
            .ok()
            .filter(|_| image.has_local_symbols());
        let names = |file: object::File<'i>| {
            file.symbols()
                .filter_map(|symbol| symbol.name().ok())
                .collect()
        };
        Self {
            image,
            symbols: file.map(names),
        }
    }

    /// In a stripped file only a static's bytes show it. One whose bytes are there by chance passes.
    pub fn finds(&self, objects: &Objects, item: &Kept) -> bool {
        let definition = objects.definitions[&item.address];
        if let Some(symbols) = &self.symbols {
            return symbols.contains(definition.symbol);
        }
        let bytes = objects.bytes(&(item.address..item.address.saturating_add(definition.size)));
        let pointers = objects
            .pointees(item.address, definition.size, 0)
            .map(|(offset, _)| offset);
        let mut start = 0;
        let runs = pointers.chain([bytes.len()]).filter_map(|end| {
            bytes.get(std::mem::replace(&mut start, end + objects.abi().word_size)..end)
        });
        let longest = runs.max_by_key(|run| run.len()).unwrap_or_default();
        longest.iter().all(|&byte| byte == 0) || memmem::find(self.image.bytes(), longest).is_some()
    }
}
