//! The types that a map's key can have.

use core::cmp::Ordering;
use core::fmt::{self, Debug};
use core::mem::MaybeUninit;

use crate::Describe;

/// A type that a [`Map`](crate::Map) can be keyed by: `&'static str` or an integer. No other can implement it.
///
/// ```
/// fn first_key<K: linkage::Key, V>(map: &linkage::Map<K, V>) -> Option<K> {
///     map.keys().next()
/// }
///
/// #[linkage::set]
/// static ERRORS: linkage::Map<i32, &str>;
///
/// linkage::submit!(ERRORS, "not found", key = -2);
///
/// fn main() {
///     assert_eq!(first_key(&ERRORS), Some(-2));
/// }
/// ```
///
/// # Platforms
/// As for [`Map`](crate::Map).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the key of a `Map`",
    label = "use `&'static str` or an integer type"
)]
pub trait Key: Copy + Ord + Debug + Describe + Sync + sealed::Sealed + 'static {
    /// What `get` takes: any `&str`, or the integer.
    type Query<'a>: Copy + Ord;

    /// What a search compares before it reads a key that lies elsewhere.
    #[doc(hidden)]
    type Screen: PartialEq;

    #[doc(hidden)]
    fn screen(hash: u64) -> Self::Screen;
    #[doc(hidden)]
    fn as_query(self) -> Self::Query<'static>;
    #[doc(hidden)]
    fn hash(query: Self::Query<'_>) -> u64;
    /// Whether `held` is `query`. Unless it `is_full` it is all zeros, and the answer does not matter.
    #[doc(hidden)]
    unsafe fn is_in(held: &MaybeUninit<Self>, is_full: bool, query: Self::Query<'_>) -> bool;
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

impl sealed::Sealed for &'static str {}

impl Key for &'static str {
    type Query<'a> = &'a str;
    type Screen = u64;

    #[inline]
    fn screen(hash: u64) -> u64 {
        hash
    }

    #[inline]
    fn as_query(self) -> &'static str {
        self
    }

    #[inline]
    fn hash(query: &str) -> u64 {
        let bytes = query.as_bytes();
        // Equal hashes cost a map its table, so the length must not cancel out against a likely difference in the text.
        let mut state = (bytes.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (first, last) = match bytes.last_chunk::<16>() {
            Some(last_block) => {
                for block in bytes[..bytes.len() - 1].as_chunks::<16>().0 {
                    let (first, last) = ends(block);
                    state = mix(state ^ first, last);
                }
                ends(last_block)
            }
            None => ends(bytes),
        };
        mix(state ^ first, last)
    }

    #[inline]
    unsafe fn is_in(held: &MaybeUninit<Self>, is_full: bool, query: &str) -> bool {
        // SAFETY: the caller says that it is a key.
        let held = || unsafe { held.assume_init() };
        // Short keys are compared in registers: a call to `memcmp` would double a lookup's time.
        is_full
            && match query.len() {
                ..=16 => {
                    held().len() == query.len() && ends(held().as_bytes()) == ends(query.as_bytes())
                }
                _ => held() == query,
            }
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
            type Screen = ();

            #[inline]
            fn screen(_: u64) {}

            #[inline]
            fn as_query(self) -> Self {
                self
            }

            #[inline]
            fn hash(query: Self) -> u64 {
                mix(query as u64, (query as u128 >> 64) as u64)
            }

            #[inline]
            unsafe fn is_in(held: &MaybeUninit<Self>, _: bool, query: Self) -> bool {
                // SAFETY: zeros are a number too.
                unsafe { held.assume_init() == query }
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
