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
mod slot;
mod state;
when! { microcontroller {
    mod small;
    use small as indexes;
} else {
    mod fast;
    mod sort;
    use fast as indexes;
} }
when! { bare {
    mod flash_site;
    use flash_site as site;
} else {
    mod site;
} }
#[cfg(test)]
mod tests;

pub(crate) use index::Index;
pub use indexes::{IndexState, Slots};
pub use key::Key;
pub(crate) use lookup::Lookup;
pub use map::{Map, MapIter};
pub(crate) use order::{SortKey, TieBreak};
pub(crate) use record::RecordSlots;
pub use record::{MapRecord, Record};
pub use set::{OrderedIter, OrderedSet};
pub use site::{MapSite, Site, SiteText};
pub use state::OrderedState;

/// Makes `$name`, which has a range of `ranks`, an iterator of what its method `read` gives for each.
macro_rules! ranked_iterator {
    ([$($generics:tt)*] $name:ty, $item:ty) => {
        impl<$($generics)*> Iterator for $name {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.nth(0)
            }

            #[inline]
            fn nth(&mut self, skipped: usize) -> Option<$item> {
                self.ranks.nth(skipped).map(|rank| self.read(rank))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.ranks.size_hint()
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $name {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                self.ranks.next_back().map(|rank| self.read(rank))
            }
        }

        impl<$($generics)*> Clone for $name {
            fn clone(&self) -> Self {
                Self { ranks: self.ranks.clone(), ..*self }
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
