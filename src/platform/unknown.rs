//! A target whose linker nobody has described. Guessing could lose entries without a word.

compile_error!(
    "linkage does not support this target: it does not know how its linker gathers sections. \
     The supported targets are listed in docs/platforms.md."
);

// Any format's definitions keep that message the only one.
#[path = "bare.rs"]
#[macro_use]
mod stand_in;
pub(crate) use stand_in::SORTS_CONSTRUCTORS;
pub(super) use stand_in::{index_of_copy, span};
