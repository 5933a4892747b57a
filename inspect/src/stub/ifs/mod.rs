//! IFS text. `docs/stubs.md` specifies it.

mod events;
mod keys;
mod read;
mod symbols;
mod write;

pub(super) use keys::SymbolKey;
pub(super) use read::read;
