//! Descriptions of the ranges.

use core::mem::{MaybeUninit, offset_of};
use core::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::{Describe, Niche};
use crate::format::{Field, List, Shape, Text, Type, TypeRef};

/// `[parameter] name summary { field: type = offset, … }`.
macro_rules! ranges {
    ($([$($index:ident)?] $name:ident $summary:literal { $($field:ident: $ty:ty = $offset:expr),* })*) => {$(
        // SAFETY: the offsets are the compiler's.
        unsafe impl<$($index: Describe)?> Describe for $name<$($index)?> {
            const TYPE: TypeRef = TypeRef::new(&Type {
                arguments: List::new(&[$($index::TYPE)?]),
                fields: List::new(&[$(Field::new::<$ty>(stringify!($field), $offset, <$ty>::TYPE)),*]),
                summary: Text::of($summary),
                ..Type::of::<Self>(Shape::Struct, concat!("core::ops::", stringify!($name)))
            });
            const NICHE: Option<Niche> = Niche::among::<Self>(&[$(($offset, <$ty>::NICHE)),*]);
            const HAS_LIFETIMES: bool = false $(|| $index::HAS_LIFETIMES)?;
        }
    )*};
}

ranges! {
    [T] Range "{start}..{end}" { start: T = offset_of!(Self, start), end: T = offset_of!(Self, end) }
    [T] RangeFrom "{start}.." { start: T = offset_of!(Self, start) }
    [T] RangeTo "..{end}" { end: T = offset_of!(Self, end) }
    [T] RangeToInclusive "..={end}" { end: T = offset_of!(Self, end) }
    [] RangeFull ".." {}
    [T] RangeInclusive "{start}..={end}" {
        start: T = inclusive_offsets::<T>()[0],
        end: T = inclusive_offsets::<T>()[1],
        exhausted: bool = inclusive_offsets::<T>()[2]
    }
}

/// The offsets of the private fields `start`, `end` and `exhausted`. Only constants call this.
const fn inclusive_offsets<T>() -> [usize; 3] {
    let room = MaybeUninit::<RangeInclusive<T>>::uninit();
    // SAFETY: the methods only compute addresses within `room`, and that at compile time.
    let (start, end) = unsafe {
        let range = &*room.as_ptr();
        (
            core::ptr::from_ref(range.start()).byte_offset_from_unsigned(range),
            core::ptr::from_ref(range.end()).byte_offset_from_unsigned(range),
        )
    };
    // A `bool` needs no padding before it, so it is the first byte that neither bound covers.
    let mut flag = 0;
    while size_of::<T>() > 0 && (flag == start || flag == end) {
        flag += size_of::<T>();
    }
    [start, end, flag]
}
