//! A shared library, as a linker sees it.

use std::borrow::Cow;

use super::{Symbol, Target};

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

/// How much of a library an interface keeps, and how text spells it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Everything that a correct link needs.
    #[default]
    Full,
    /// Only what llvm-ifs 19 keeps, spelt as it does.
    Llvm,
}
