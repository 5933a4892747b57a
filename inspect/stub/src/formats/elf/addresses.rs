//! Gives each symbol of a stub a place.
//!
//! A linker reads three things from a variable's place: the names that share it, its alignment from the
//! address's low bits, and from the section or segment whether a copy is read-only.

use crate::error::fail;
use crate::interface::aliases;
use crate::{Error, Symbol, SymbolType};

/// A section that symbols lie in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Region {
    /// Small writable variables. GNU ld lets a program's tentative definition (`int x;` under `-fcommon`)
    /// displace a variable that has no bytes in the file, so these have some.
    Data,
    /// Other writable variables.
    Bss,
    ReadOnly,
    Code,
    ThreadLocal,
}

impl Region {
    /// In the order of their addresses.
    pub const ALL: [Self; 5] = [
        Self::Data,
        Self::Bss,
        Self::ReadOnly,
        Self::Code,
        Self::ThreadLocal,
    ];
}

/// The largest size and alignment in [`Region::Data`].
const SMALL: u64 = 256;
/// The room that each function gets, which suits every machine's instructions.
const FUNCTION_SIZE: u64 = 4;

/// How much room a region takes.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: u64,
    pub alignment: u64,
}

/// Where a symbol lies in its region.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub region: Region,
    pub offset: u64,
}

pub(super) struct Addresses {
    /// For each symbol. Undefined and absolute ones have no place.
    pub places: Vec<Option<Place>>,
    extents: [Extent; Region::ALL.len()],
}

impl Addresses {
    pub fn assign(symbols: &[Symbol]) -> Result<Self, Error> {
        let empty = Extent {
            size: 0,
            alignment: 1,
        };
        let mut addresses = Self {
            places: vec![None; symbols.len()],
            extents: [empty; Region::ALL.len()],
        };
        for group in aliases::groups(symbols) {
            addresses.place(symbols, &group)?;
        }
        for (index, symbol) in symbols.iter().enumerate() {
            let has_address =
                !symbol.undefined && symbol.absolute.is_none() && !symbol.is_version_marker();
            if has_address && addresses.places[index].is_none() {
                addresses.place(symbols, &[index])?;
            }
        }
        Ok(addresses)
    }

    pub fn extent(&self, region: Region) -> Extent {
        self.extents[region as usize]
    }

    /// Gives the symbols at these indices one place.
    fn place(&mut self, symbols: &[Symbol], group: &[usize]) -> Result<(), Error> {
        let (mut size, mut alignment, mut read_only) = (1, 1, false);
        for symbol in group.iter().map(|&index| &symbols[index]) {
            size = size.max(symbol.size.unwrap_or(0));
            alignment = alignment.max(symbol.alignment());
            read_only |= symbol.read_only;
        }
        let first = &symbols[group[0]];
        let region = match first.kind {
            SymbolType::Func => Region::Code,
            SymbolType::Tls => Region::ThreadLocal,
            _ if read_only => Region::ReadOnly,
            _ if size.max(alignment) <= SMALL => Region::Data,
            _ => Region::Bss,
        };
        if region == Region::Code {
            (size, alignment) = (FUNCTION_SIZE, FUNCTION_SIZE);
        }

        let extent = &mut self.extents[region as usize];
        let offset = extent.size.checked_next_multiple_of(alignment);
        // An odd multiple, so that the address suggests no more alignment than the variable has.
        let offset = offset.map(|it| {
            if first.is_copyable() {
                it | alignment
            } else {
                it
            }
        });
        let Some((offset, end)) = offset.and_then(|it| Some((it, it.checked_add(size)?))) else {
            fail!("`{}` does not fit in the address space", first.name);
        };
        *extent = Extent {
            size: end,
            alignment: extent.alignment.max(alignment),
        };
        for &index in group {
            self.places[index] = Some(Place { region, offset });
        }
        Ok(())
    }
}
