//! Descriptions of `Cow<str>` and `Cow<[T]>`.
//!
//! The compiler keeps the tag in an owner's capacity, and gives both variants the same places for their address
//! and length. So a `Cow` reads as a reference, whichever it is. Constants check that, and else it is opaque.

extern crate alloc;

use alloc::borrow::{Cow, ToOwned};
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

use super::{Describe, Niche};
use crate::format::{Field, List, Shape, Text, Type, TypeRef, Variant};

const WORD: usize = size_of::<usize>();

/// Where the parts of a `Cow` lie.
#[derive(Clone, Copy)]
struct Layout {
    reference: usize,
    capacity: usize,
    /// What a borrowed one has in place of a capacity.
    borrowed: usize,
}

impl Layout {
    /// Compares an empty `Cow` of each variant. Only constants call this.
    const fn of<B: ToOwned + ?Sized>(borrowed: &B, owned: B::Owned) -> Option<Self> {
        let samples = ManuallyDrop::new([Cow::Borrowed(borrowed), Cow::Owned(owned)]);
        if size_of::<Cow<B>>() != 3 * WORD {
            return None;
        }
        let start = (&raw const samples).cast::<[Cow<B>; 2]>();
        // SAFETY: `ManuallyDrop` is transparent. Each sample is three words, and as it is empty its address is
        // a plain number.
        let (reference, [borrowed, owned]) = unsafe {
            let Cow::Borrowed(reference) = &(*start)[0] else {
                return None;
            };
            let offset = core::ptr::from_ref(reference).byte_offset_from_unsigned(start);
            (offset, *start.cast::<[[usize; 3]; 2]>())
        };
        let (first, capacity) = (reference / WORD, if reference == 0 { 2 } else { 0 });
        match borrowed[first] == owned[first] && borrowed[first + 1] == owned[first + 1] {
            true => Some(Self {
                reference,
                capacity: capacity * WORD,
                borrowed: borrowed[capacity],
            }),
            false => None,
        }
    }
}

struct Encoding<'a, B: ?Sized>(PhantomData<&'a B>);

/// `[generics] borrowed type, its element, an empty owner`.
macro_rules! cows {
    ($([$($generics:tt)*] $borrowed:ty, $element:ty, $owner:expr;)*) => {$(
        impl<'a, $($generics)*> Encoding<'a, $borrowed> {
            const LAYOUT: Option<Layout> = {
                let empty = core::ptr::slice_from_raw_parts(core::ptr::dangling::<$element>(), 0);
                // SAFETY: an empty slice needs only an aligned address.
                Layout::of(unsafe { &*(empty as *const $borrowed) }, $owner)
            };
            const KNOWN: Layout = match Self::LAYOUT {
                Some(layout) => layout,
                None => Layout { reference: 0, capacity: 0, borrowed: 0 },
            };
            const FIELDS: [Field; 2] = [
                Field::new::<&$borrowed>("value", Self::KNOWN.reference, <&$borrowed>::TYPE),
                Field::new::<usize>("capacity", Self::KNOWN.capacity, usize::TYPE),
            ];
            /// Readers need no tag, but two images must agree on it.
            const VARIANTS: [Variant; 1] = [Variant::new("Borrowed", Self::KNOWN.borrowed as u128, &[])];
            const TYPE: Type = match Self::LAYOUT {
                Some(_) => Type {
                    // It has a lifetime parameter.
                    length: 1,
                    arguments: List::new(&[<&$borrowed>::TYPE]),
                    fields: List::new(&Self::FIELDS),
                    variants: List::new(&Self::VARIANTS),
                    summary: Text::of("{value}"),
                    ..Type::of::<Cow<$borrowed>>(Shape::Struct, "alloc::borrow::Cow")
                },
                None => Type::of::<Cow<$borrowed>>(Shape::Opaque, "Cow"),
            };
        }

        // SAFETY: the layout is the one that the compiler showed.
        unsafe impl<'a, $($generics)*> Describe for Cow<'a, $borrowed> {
            const TYPE: TypeRef = TypeRef::new(&Encoding::<'a, $borrowed>::TYPE);
            const NICHE: Option<Niche> = match Encoding::<'a, $borrowed>::LAYOUT {
                Some(layout) => Niche::among::<Self>(&[(layout.capacity, Niche::new(WORD, 0))]),
                None => None,
            };
        }
    )*};
}

cows! {
    [] str, u8, String::new();
    [T: Describe + Clone] [T], T, Vec::new();
}
