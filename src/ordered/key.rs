//! The types that a map's key can have.

use core::cmp::Ordering;
use core::fmt::{self, Debug};

use crate::Describe;

/// A type that a [`Map`](crate::Map) can be keyed by: `&'static str` or an integer.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the key of a `Map`",
    label = "use `&'static str` or an integer type"
)]
pub trait Key: Copy + Ord + Debug + Describe + Sync + sealed::Sealed + 'static {
    /// What `get` takes: any `&str`, or the integer.
    type Query<'a>: Copy + Ord;

    #[doc(hidden)]
    fn as_query(self) -> Self::Query<'static>;
    #[doc(hidden)]
    fn hash(query: Self::Query<'_>) -> u64;
    #[doc(hidden)]
    fn is(self, query: Self::Query<'_>) -> bool;
    #[doc(hidden)]
    fn order(self, query: Self::Query<'_>) -> Ordering;
    #[doc(hidden)]
    fn write(self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result;
}

mod sealed {
    pub trait Sealed {}
}

/// Hashes two words into one, by folding the halves of their product together. The constants are
/// digits of π: without them, a word of zero would make the product zero whatever the other is.
#[inline]
fn mix(left: u64, right: u64) -> u64 {
    let product = (left ^ 0x243f_6a88_85a3_08d3) as u128 * (right ^ 0xa409_3822_299f_31d1) as u128;
    (product as u64) ^ (product >> 64) as u64
}

/// The first and the last bytes of a string, as two words that may overlap. Two strings of one length,
/// if that is at most 16, are equal exactly when these words are.
#[inline]
fn ends(bytes: &[u8]) -> (u64, u64) {
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (
            u32::from_le_bytes(*first) as u64,
            u32::from_le_bytes(*last) as u64,
        )
    } else if let len @ 1.. = bytes.len() {
        (
            bytes[0] as u64 | (bytes[len - 1] as u64) << 8,
            bytes[len / 2] as u64,
        )
    } else {
        (0, 0)
    }
}

/// Adds to the hash `state` the middle of a string of more than 16 bytes, which [`ends`] leaves out.
fn mix_middle(mut state: u64, bytes: &[u8]) -> u64 {
    for word in bytes[8..bytes.len() - 1].as_chunks().0 {
        state = mix(state, u64::from_le_bytes(*word));
    }
    state
}

impl sealed::Sealed for &'static str {}

impl Key for &'static str {
    type Query<'a> = &'a str;

    #[inline]
    fn as_query(self) -> &'static str {
        self
    }

    #[inline]
    fn hash(query: &str) -> u64 {
        let bytes = query.as_bytes();
        let (first, last) = ends(bytes);
        let mut state = first.wrapping_add(bytes.len() as u64);
        if bytes.len() > 16 {
            state = mix_middle(state, bytes);
        }
        mix(state, last)
    }

    #[inline]
    fn is(self, query: &str) -> bool {
        // Short keys are compared in registers: a call to `memcmp` would double a lookup's time.
        self.len() == query.len()
            && ends(self.as_bytes()) == ends(query.as_bytes())
            && (self.len() <= 16 || self == query)
    }

    #[inline]
    fn order(self, query: &str) -> Ordering {
        Ord::cmp(self, query)
    }

    /// Escaping it would put Unicode's tables in flash.
    fn write(self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        when!(bare {
            ["\"", self, "\""].into_iter().try_for_each(|part| formatter.write_str(part))
        } else {
            Debug::fmt(self, formatter)
        })
    }
}

macro_rules! integer_keys {
    ($($integer:ty)*) => {$(
        impl sealed::Sealed for $integer {}

        impl Key for $integer {
            type Query<'a> = Self;

            #[inline]
            fn as_query(self) -> Self {
                self
            }

            #[inline]
            fn hash(query: Self) -> u64 {
                mix(query as u64, (query as u128 >> 64) as u64)
            }

            #[inline]
            fn is(self, query: Self) -> bool {
                self == query
            }

            #[inline]
            fn order(self, query: Self) -> Ordering {
                self.cmp(&query)
            }

            fn write(self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self, formatter)
            }
        }
    )*};
}
integer_keys!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
