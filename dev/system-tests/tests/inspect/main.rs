//! `linkage list`, `dump` and `layout` on files from other targets and linkers.

mod conformance;
mod install;
mod linking;
mod support;
mod terminal;
mod types;
