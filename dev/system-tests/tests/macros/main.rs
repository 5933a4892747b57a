//! What holds for all the macros, whatever they are given and whatever stands around them.
//!
//! Most of these tests generate their cases, and build hundreds of them as one program.

mod error_locations;
mod identity;
mod long_chains;
mod names;
mod odd_programs;
mod pairs;
mod report;
mod reserved_sections;
mod syntax;
mod unrelated_edits;
mod unsafe_lint;
