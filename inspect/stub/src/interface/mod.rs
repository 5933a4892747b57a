//! A shared library, as a linker sees it, and what can be done with one in any format.

pub(crate) mod aliases;
mod compare;
mod filter;
pub(crate) mod merge;
mod symbol;

use std::borrow::Cow;

pub use compare::{Change, ChangedSymbol, Comparison};
pub use filter::{Filter, Pattern};
pub use symbol::{Symbol, SymbolType, Value};

use crate::Target;

/// The interface of one shared library. It borrows its names from an ELF input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interface<'a> {
    /// The name that programs record, and load the library by.
    pub soname: Option<Cow<'a, str>>,
    /// The machine that it is for.
    pub target: Target,
    /// The libraries that it needs, in search order.
    pub needed: Vec<Cow<'a, str>>,
    /// The symbol versions that it defines, in the library's order.
    pub versions: Vec<VersionDefinition<'a>>,
    /// Its symbols, by name and then by version.
    pub symbols: Vec<Symbol<'a>>,
}

/// A symbol version that a library defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VersionDefinition<'a> {
    /// Its name, such as `GLIBC_2.14`.
    pub name: Cow<'a, str>,
    /// The versions that it builds on.
    pub parents: Vec<Cow<'a, str>>,
}
