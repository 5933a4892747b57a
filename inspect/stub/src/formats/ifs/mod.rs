//! IFS text. `docs/stubs.md` specifies it.

mod events;
mod one_per_line;
mod read;
pub(super) mod scalar;
mod symbols;
mod write;

pub(super) use read::read;
