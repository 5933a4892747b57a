//! Declares the conformance program's sets and defaults, and adds a few entries of its own.

#![no_std]

pub mod collections;
pub mod defaults;
pub mod json;
pub mod lifecycle;
pub mod sets;
