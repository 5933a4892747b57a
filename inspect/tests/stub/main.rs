//! `linkage stub` on checked-in files. The system tests link real programs against its stubs.

mod check;
mod elf;
mod merging;
mod options;
mod outputs;
mod support;
mod tbd;
mod text;
