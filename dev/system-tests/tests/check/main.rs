//! `linkage check` beside C linkers, other targets and a compiler cache.

mod archives;
mod conflicts;
mod firmware;
mod support;
mod wrappers;
