//! For formats whose linkers never split a section.

use crate::format::Bounds;

#[inline]
pub(in crate::platform) fn index_of_copy<T>(_: &Bounds, _: &T) -> Option<usize> {
    None
}
