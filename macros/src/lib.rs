//! The procedural macros of `linkage`.
