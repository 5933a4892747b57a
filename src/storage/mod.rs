//! Where a set's entries are, and how they become a slice.

mod anonymous;
pub(crate) mod section;
mod split;

when! { portable {
    pub(crate) mod portable;
    pub use portable::Storage;
} else {
    when! { bare {
        mod flash;
        pub use flash::Storage;
    } else {
        mod linked;
        pub use linked::Storage;
    } }
} }
