//! Finds out how the compiler encodes `Option<T>`, by experiment at compile time.
//!
//! Stable Rust has no `offset_of!` for enums. But a constant can take a `None`, overwrite some bytes
//! with a value that is valid there, and ask whether it has become a `Some`.

use core::mem::{ManuallyDrop, MaybeUninit};

use super::Describe;
use super::builtin::integer;
use crate::format::{Field, List, Shape, Type, TypeRef, Variant};

/// An integer within a type that cannot take every value, so that `Option` may keep its tag there.
#[derive(Clone, Copy)]
pub struct Niche {
    offset: usize,
    size: usize,
    valid: u128,
}

impl Niche {
    /// The first `size` bytes, which may hold `valid`.
    pub const fn new(size: usize, valid: u128) -> Option<Self> {
        Some(Self {
            offset: 0,
            size,
            valid,
        })
    }

    /// The niche that `Option<T>` uses, among those of the parts of `T` at the given offsets.
    pub const fn among<T>(mut parts: &[(usize, Option<Self>)]) -> Option<Self> {
        while let [(offset, niche), rest @ ..] = parts {
            if let Some(niche) = niche {
                let niche = Self {
                    offset: *offset + niche.offset,
                    ..*niche
                };
                if size_of::<Option<T>>() == size_of::<T>() && niche.payload::<T>().is_some() {
                    return Some(niche);
                }
            }
            parts = rest;
        }
        None
    }

    /// Where the payload is, if writing here turns a `None::<T>` into a `Some`.
    const fn payload<T>(self) -> Option<usize> {
        let mut option = MaybeUninit::new(None::<T>);
        let start = option.as_mut_ptr().cast::<u8>();
        assert!(self.offset + self.size <= size_of::<Option<T>>());
        let mut byte = 0;
        while byte < self.size {
            let place = self.offset + significant(byte, self.size);
            // SAFETY: the place is within the option, as asserted.
            unsafe { start.add(place).write(self.valid.to_le_bytes()[byte]) };
            byte += 1;
        }
        // SAFETY: only the tag is read, and only at compile time, where an invalid one is an error.
        // The payload lies within the option.
        unsafe {
            match *start.cast::<Option<T>>() {
                Some(ref payload) => Some((&raw const *payload).byte_offset_from_unsigned(start)),
                None => None,
            }
        }
    }

    /// What `value` holds here.
    const fn read<T>(self, value: T) -> u128 {
        let value = ManuallyDrop::new(value);
        assert!(self.offset + self.size <= size_of::<T>());
        let mut bytes = [0; 16];
        let mut byte = 0;
        while byte < self.size {
            let place = self.offset + significant(byte, self.size);
            // SAFETY: the place is within the value, as asserted, and is part of its tag.
            bytes[byte] = unsafe { (&raw const value).cast::<u8>().add(place).read() };
            byte += 1;
        }
        u128::from_le_bytes(bytes)
    }
}

/// The offset of the n-th least significant byte of an integer.
const fn significant(byte: usize, size: usize) -> usize {
    if cfg!(target_endian = "big") {
        size - 1 - byte
    } else {
        byte
    }
}

/// The first `size` bytes of a variant without fields.
///
/// # Safety
/// Those bytes are initialised, or this runs at compile time.
pub const unsafe fn tag_of<T>(variant: T, size: usize) -> u128 {
    Niche {
        offset: 0,
        size,
        valid: 0,
    }
    .read(variant)
}

struct Encoding<T>(T);

impl<T: Describe> Encoding<T> {
    /// The bytes that tell `None` from `Some`, with a value that means `Some`.
    const TAG: Option<Niche> = if size_of::<Option<T>>() == size_of::<T>() {
        Niche::among::<T>(&[(0, T::NICHE)])
    } else {
        Self::separate_tag()
    };

    /// The low byte of a separate tag. Trying bytes from the least significant end finds it before any
    /// higher byte of the tag could be given an invalid value.
    const fn separate_tag() -> Option<Niche> {
        let size = if size_of::<Option<T>>() < 16 {
            size_of::<Option<T>>()
        } else {
            16
        };
        let mut byte = 0;
        while byte < size {
            let tag = Niche {
                offset: significant(byte, size),
                size: 1,
                valid: 1,
            };
            if tag.payload::<T>().is_some() {
                return Some(tag);
            }
            byte += 1;
        }
        None
    }

    const TAG_FIELD: [Field; 1] = [match Self::TAG {
        Some(tag) => Field {
            size: tag.size,
            ..Field::new::<()>("tag", tag.offset, integer(tag.size))
        },
        None => Field::new::<()>("", 0, TypeRef::NONE),
    }];

    const PAYLOAD: &'static [Field] = &[match Self::TAG {
        Some(tag) => Field::new::<T>("0", tag.payload::<T>().unwrap(), T::TYPE),
        None => Field::new::<()>("", 0, TypeRef::NONE),
    }];

    const VARIANTS: [Variant; 2] = {
        let none = match Self::TAG {
            Some(tag) => tag.read(None::<T>),
            None => 0,
        };
        [
            Variant::new("None", none, &[]),
            Variant::new("Some", 0, Self::PAYLOAD),
        ]
    };

    /// The tag cannot be found if it is in a skipped field.
    const TYPE: Type = match Self::TAG {
        Some(_) => Type {
            arguments: List::new(&[T::TYPE]),
            fields: List::new(&Self::TAG_FIELD),
            variants: List::new(&Self::VARIANTS),
            ..Type::of::<Option<T>>(Shape::Option, "Option")
        },
        None => Type {
            arguments: List::new(&[T::TYPE]),
            ..Type::of::<Option<T>>(Shape::Opaque, "Option")
        },
    };
}

// SAFETY: the encoding is the one that the compiler showed.
unsafe impl<T: Describe> Describe for Option<T> {
    const TYPE: TypeRef = TypeRef::new(&Encoding::<T>::TYPE);
    const NICHE: Option<Niche> = Encoding::<T>::TAG;
    const HAS_LIFETIMES: bool = T::HAS_LIFETIMES;
}
