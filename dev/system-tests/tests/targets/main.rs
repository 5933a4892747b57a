//! Every object format and CPU. `cargo system-test --test targets NAME` runs the tests of one target.

mod bare_metal;
mod macos;
mod matrix;
mod portable;
mod support;
mod windows;
