//! `linkage list`, `dump` and `layout` on files from other targets and linkers.

mod conformance;
mod debug_files;
mod install;
mod linking;
mod origins;
mod support;
mod terminal;
mod types;
