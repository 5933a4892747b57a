//! Every object format and CPU. `cargo system-test --test targets NAME` runs the tests of one target.

mod avr;
mod bare_metal;
mod classes;
mod constants;
mod emscripten;
mod folding;
mod generic;
mod macos;
mod matrix;
mod portable;
mod support;
mod wasi;
mod windows;
