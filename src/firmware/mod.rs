//! What only bare metal has.

when! { arm {
    mod exception;
    pub use exception::ExceptionFrame;
} else {} }
mod flatten;
mod notes;

pub(crate) mod support {
    pub use super::flatten::{flat_len, flatten};
    pub use super::notes::*;
}
