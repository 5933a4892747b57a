//! `for_each_image` for each kind of set.

use std::collections::BTreeMap;
use std::string::ToString;
use std::vec::Vec;

use super::{Image, ImageError, Proof, visit_images};
use crate::ordered::Record;
use crate::storage::section;
use crate::{Key, Map, OrderedSet, Set};

impl<T> Set<T> {
    /// Visits what each image's section holds.
    ///
    /// # Safety
    /// With [`Proof::ByCaller`], the contract of `for_each_image_unchecked`.
    unsafe fn visit_stored(
        &self,
        proof: Proof,
        mut visit: impl FnMut(&Image, Result<&'static [T], ImageError>),
    ) {
        // SAFETY: every set that users can name has a descriptor, which is a static.
        let own = unsafe { &*self.descriptor };
        visit_images::<T>(own, proof, |image, bounds| {
            // SAFETY: the image is pinned, and it was proved or promised that its section holds `T`.
            visit(
                image,
                bounds.map(|bounds| unsafe { section::entries(bounds) }),
            );
        });
    }
}

/// The records in the order that their own image would give them.
fn sorted<K: Key, V>(records: &'static [Record<K, V>]) -> Vec<&'static Record<K, V>> {
    let mut records: Vec<_> = records.iter().collect();
    records.sort_by(|one, other| one.compare(other));
    records
}

fn in_order<T>(records: &'static [Record<i32, T>]) -> Result<Vec<&'static T>, ImageError> {
    Ok(sorted(records).into_iter().map(Record::value).collect())
}

fn by_key<K: Key, V>(
    records: &'static [Record<K, V>],
) -> Result<BTreeMap<K, &'static V>, ImageError> {
    let records = sorted(records);
    match records.windows(2).find(|pair| pair[0].key == pair[1].key) {
        Some(pair) => Err(ImageError::DuplicateKey {
            message: pair[0].duplicate_message(pair[1]).to_string(),
        }),
        None => Ok(records
            .iter()
            .map(|record| (record.key, record.value()))
            .collect()),
    }
}

macro_rules! for_each_image {
    ($([$($generics:tt)*] $set:ty => $entries:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> $set {
            /// Visits this set in the program and in every shared library that is loaded now. Needs the `std`
            /// feature.
            ///
            /// An image has the set if it has one of the same path and package. Its entries are handed
            /// over if that package's version is compatible and the element's layout is proved to be the
            /// same, which takes [`Describe`](crate::Describe). Otherwise `visit` gets the reason.
            ///
            /// An image whose entries are handed over stays loaded for good, so they are `'static`.
            ///
            /// [`Image`] has an example. On a target that the guide's [plugins](crate::guide::plugins#platforms)
            /// page does not list, a call fails the build.
            pub fn for_each_image(&self, mut visit: impl FnMut(&Image, Result<$entries, ImageError>)) {
                // SAFETY: nothing is taken on trust.
                unsafe {
                    self.__elements()
                        .visit_stored(Proof::Required, |image, stored| visit(image, stored.and_then($convert)));
                }
            }

            /// Like [`for_each_image`](Self::for_each_image), but takes your word for what cannot be
            /// proved. Differences that can be seen are still errors. Needs the `std` feature.
            ///
            /// # Safety
            /// Every part of the element that cannot be proved, and all that is reached through it, has
            /// the same layout, lifetimes and calling convention in each loaded image that has the set.
            /// That holds if one compiler built them from the same sources and features. A value that
            /// owns memory may cross only between images that share an allocator.
            pub unsafe fn for_each_image_unchecked(
                &self,
                mut visit: impl FnMut(&Image, Result<$entries, ImageError>),
            ) {
                // SAFETY: the caller's promise.
                unsafe {
                    self.__elements()
                        .visit_stored(Proof::ByCaller, |image, stored| visit(image, stored.and_then($convert)));
                }
            }
        }
    )*};
}

for_each_image! {
    [T: Sync] Set<T> => &'static [T], Ok;
    [T: Sync] OrderedSet<T> => Vec<&'static T>, in_order;
    [K: Key, V: Sync] Map<K, V> => BTreeMap<K, &'static V>, by_key;
}
