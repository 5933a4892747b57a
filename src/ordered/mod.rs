//! Sets with an order that never varies.
//!
//! The linker collects one record for each entry. Each record brings a few words of scratch space, and
//! side by side those form the indexes, so no allocator is needed.
//!
//! A user's crate compiles the generic code here once for each set, and in a dev build each iterator
//! adapter is several more functions. So that code keeps to plain loops and casts.

mod batches;
mod index;
mod key;
mod lookup;
mod map;
mod order;
mod record;
mod set;
mod site;
mod sort;
#[cfg(test)]
mod tests;

pub(crate) use index::Index;
pub use index::IndexState;
pub use key::Key;
pub use map::{Map, MapIter};
pub(crate) use order::SortKey;
pub(crate) use record::RecordSlots;
pub use record::{Record, Slots};
pub use set::{OrderedIter, OrderedSet};
pub use site::Site;

/// Makes `$name`, which has an `index` and a range of `ranks`, an iterator of `$read(record)`.
macro_rules! ranked_iterator {
    ([$($generics:tt)*] $name:ty, $item:ty, $read:expr) => {
        impl<$($generics)*> Iterator for $name {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.nth(0)
            }

            #[inline]
            fn nth(&mut self, skipped: usize) -> Option<$item> {
                self.index.at(self.ranks.nth(skipped)?).map($read)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.ranks.size_hint()
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $name {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                self.index.at(self.ranks.next_back()?).map($read)
            }
        }

        impl<$($generics)*> Clone for $name {
            fn clone(&self) -> Self {
                Self { index: self.index, ranks: self.ranks.clone() }
            }
        }

        impl<$($generics)*> core::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(formatter, "entries {:?}", self.ranks)
            }
        }

        impl<$($generics)*> ExactSizeIterator for $name {}
        impl<$($generics)*> core::iter::FusedIterator for $name {}
    };
}
use ranked_iterator;
