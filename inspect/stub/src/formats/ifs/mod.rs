//! IFS text. `docs/stubs.md` specifies it.

mod events;
mod read;
pub(super) mod scalar;
mod symbols;
mod write;

pub(super) use read::read;
