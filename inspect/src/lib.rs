//! Reads linkage's sets, init functions and weak defaults out of a binary without running it.

pub mod debugger;
pub mod text;
