//! The command in cargo projects.

mod allowances;
mod building;
mod check;
mod copies;
mod support;
