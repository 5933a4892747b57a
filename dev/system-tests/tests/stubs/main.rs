//! `linkage stub` with real libraries, linkers and programs, and beside llvm-ifs.

mod clients;
mod differential;
mod gate;
mod pitfalls;
mod support;
