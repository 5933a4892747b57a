//! Finds the symbol at an address.

use std::cmp::Reverse;
use std::ops::Range;

use object::{Object, ObjectSymbol, SymbolKind};

use super::names::Names;

/// Named functions and variables by rising address. Of several at one address, the most telling comes last.
#[derive(Default)]
pub struct Symbols(Vec<Symbol>);

struct Symbol {
    address: u64,
    /// Zero where the format has no sizes.
    size: u32,
    is_rust: bool,
    is_local: bool,
    name: Range<usize>,
}

impl Symbols {
    /// Names are a convenience, so a damaged table just ends early.
    pub fn read(bytes: &[u8]) -> Self {
        let Ok(file) = object::File::parse(bytes) else {
            return Self::default();
        };
        let mut names = Names::new(bytes);
        let mut symbols = Vec::new();
        for symbol in file.symbols().chain(file.dynamic_symbols()) {
            let is_located = symbol.section_index().is_some()
                && matches!(
                    symbol.kind(),
                    SymbolKind::Text | SymbolKind::Data | SymbolKind::Unknown
                );
            if !is_located {
                continue;
            }
            let Some(name) = symbol
                .name_bytes()
                .ok()
                .and_then(|name| names.place(name).ok())
            else {
                break;
            };
            let text = &bytes[name.clone()];
            if !is_label(text) {
                let size = symbol.size().try_into().unwrap_or(u32::MAX);
                symbols.push(Symbol {
                    address: symbol.address(),
                    size,
                    is_rust: is_rust(text),
                    is_local: symbol.is_local(),
                    name,
                });
            }
        }
        symbols.sort_unstable_by_key(|each| {
            (
                each.address,
                each.size > 0,
                each.is_rust,
                Reverse(each.name.start),
            )
        });
        Self(symbols)
    }

    /// Whether the file still has the symbols that stripping takes first.
    pub fn has_local_rust_names(&self) -> bool {
        self.0
            .iter()
            .any(|symbol| symbol.is_rust && symbol.is_local)
    }

    /// The same for a file that may hold no Rust.
    pub fn has_local_names(&self) -> bool {
        self.0.iter().any(|symbol| symbol.is_local)
    }

    /// The place of each name that is not Rust's, and whether one that is has the same address.
    pub fn each_with_rust_alias(&self) -> impl Iterator<Item = (Range<usize>, bool)> {
        self.0
            .chunk_by(|one, other| one.address == other.address)
            .flat_map(|aliases| {
                let has_rust = aliases.iter().any(|symbol| symbol.is_rust);
                aliases
                    .iter()
                    .filter(|symbol| !symbol.is_rust)
                    .map(move |symbol| (symbol.name.clone(), has_rust))
            })
    }

    /// Whether a symbol that has a size starts at one of `addresses`.
    pub fn any_within(&self, addresses: Range<u64>) -> bool {
        let from = &self.0[self
            .0
            .partition_point(|symbol| symbol.address < addresses.start)..];
        from.iter()
            .take_while(|symbol| symbol.address < addresses.end)
            .any(|symbol| symbol.size > 0)
    }

    /// The places of the names of a few symbols that start at `address`, the most telling first.
    pub fn starting_at(&self, address: u64) -> impl Iterator<Item = Range<usize>> {
        /// A damaged file can have any number.
        const MOST: usize = 32;
        let before = &self.0[..self.0.partition_point(|symbol| symbol.address <= address)];
        let here = before
            .iter()
            .rev()
            .take_while(move |symbol| symbol.address == address);
        here.take(MOST).map(|symbol| symbol.name.clone())
    }

    /// The place of the name of the symbol that `address` lies in, and the offset from its start.
    pub fn at(&self, address: u64) -> Option<(Range<usize>, i64)> {
        let symbol = self.0[..self.0.partition_point(|symbol| symbol.address <= address)].last()?;
        let offset = address - symbol.address;
        (offset < symbol.size.max(1).into()).then(|| (symbol.name.clone(), offset as i64))
    }
}

/// Whether a compiler or assembler made the name up.
fn is_label(name: &[u8]) -> bool {
    const PREFIXES: [&str; 6] = [".", "$", "anon.", "_anon.", "l_anon.", "ltmp"];
    name.is_empty()
        || PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix.as_bytes()))
}

fn is_rust(name: &[u8]) -> bool {
    matches!(
        name,
        [b'_', b'Z' | b'R', ..] | [b'_', b'_', b'Z' | b'R', ..]
    )
}
