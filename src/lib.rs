//! Link-time control.
#![no_std]
