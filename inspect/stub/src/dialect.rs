//! The choice between our own output and that of llvm-ifs.

/// How much of a library an interface keeps, and how text spells it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Everything that a correct link needs.
    #[default]
    Full,
    /// Only what llvm-ifs 19 keeps, spelt as it does.
    Llvm,
}
