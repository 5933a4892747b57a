//! A library with nothing public, so that only its registrations keep it in the program.

#![no_std]

mod collections;
mod lifecycle;
mod overrides;
mod placement;
mod sets;
