//! A library that adds to the framework's sets and overrides one of its functions.

#![no_std]

mod collections;
pub mod lifecycle;
mod overrides;
pub mod sets;
