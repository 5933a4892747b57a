//! Descriptions of the language's own types.

use core::ffi::CStr;
use core::marker::PhantomData;
use core::mem::{offset_of, transmute};
use core::num::NonZero;
use core::ptr::{self, NonNull};
use core::sync::atomic;

use super::{Describe, Niche};
use crate::format::{Field, List, Shape, Type, TypeRef};

const WORD: usize = size_of::<usize>();

/// Any address but null will do for a function.
pub const FUNCTION_NICHE: Option<Niche> = Niche::new(size_of::<fn()>(), 1);

/// Describes types that take no arguments. A static each keeps them from being repeated.
macro_rules! scalars {
    ($($scalar:ty: $shape:ident $(of $inner:ty)? $(= $valid:literal)?),* $(,)?) => {$(
        // SAFETY: the shape is that of the type.
        unsafe impl Describe for $scalar {
            const TYPE: TypeRef = {
                static TYPE: Type = Type {
                    arguments: List::new(&[$(<$inner>::TYPE)?]),
                    ..Type::of::<$scalar>(Shape::$shape, stringify!($scalar))
                };
                TypeRef(&raw const TYPE)
            };
            $(const NICHE: Option<Niche> = Niche::new(size_of::<Self>(), $valid);)?
            const HAS_LIFETIMES: bool = false;
        }
    )*};
}

macro_rules! integers {
    ($shape:ident: $($integer:ty)*) => {
        scalars!($($integer: $shape, NonZero<$integer>: $shape = 1,)*);
    };
}

integers!(Unsigned: u8 u16 u32 u64 u128 usize);
integers!(Signed: i8 i16 i32 i64 i128 isize);
scalars!(f32: Float, f64: Float, bool: Bool = 0, char: Char = 0, (): Tuple);

macro_rules! atomics {
    ($($atomic:ident($inner:ty))*) => {$(
        const _: () = {
            use atomic::$atomic;
            scalars!($atomic: Atomic of $inner);
        };
    )*};
}

atomics!(AtomicBool(bool) AtomicU8(u8) AtomicI8(i8) AtomicU16(u16) AtomicI16(i16));
atomics!(AtomicUsize(usize) AtomicIsize(isize));
#[cfg(not(target_pointer_width = "16"))]
atomics!(AtomicU32(u32) AtomicI32(i32));
#[cfg(target_has_atomic = "64")]
atomics!(AtomicU64(u64) AtomicI64(i64));

/// The description of the unsigned integer that has `size` bytes. A tag of no bytes gets that of `()`.
pub const fn integer(size: usize) -> TypeRef {
    match size {
        0 => <()>::TYPE,
        1 => u8::TYPE,
        2 => u16::TYPE,
        4 => u32::TYPE,
        8 => u64::TYPE,
        _ => u128::TYPE,
    }
}

/// Describes generic types: `[generics] type: shape name [arguments] niche, other fields`, and then
/// `=> parts` for those that are no arguments.
macro_rules! generics {
    ($([$($generics:tt)*] $ty:ty: $shape:ident $name:literal [$($argument:ty),*] $niche:expr
        $(, $field:ident: $value:expr)* $(=> $($part:ty),*)?;)*) => {$(
        // SAFETY: the shape is that of the type, and the offsets are the compiler's.
        unsafe impl<$($generics)*> Describe for $ty {
            const TYPE: TypeRef = TypeRef::new(&Type {
                arguments: List::new(&[$(<$argument>::TYPE),*]),
                $($field: $value,)*
                ..Type::of::<Self>(Shape::$shape, $name)
            });
            const NICHE: Option<Niche> = $niche;
            const HAS_LIFETIMES: bool = !matches!(Shape::$shape, Shape::Array | Shape::Tuple)
                $(|| <$argument>::HAS_LIFETIMES)* $($(|| <$part>::HAS_LIFETIMES)*)?;
        }
    )*};
}

/// Where a wide pointer keeps its two halves.
struct Wide<T: ?Sized>(PhantomData<T>);

impl<T> Wide<[T]> {
    const SAMPLE: *const [T] = ptr::slice_from_raw_parts(ptr::dangling(), 0);
}

macro_rules! wide {
    ($([$($generics:tt)*] $pointee:ty = $sample:expr;)*) => {$(
        impl<$($generics)*> Wide<$pointee> {
            const ADDRESS: usize = {
                // SAFETY: the sample has no provenance, so both halves are plain numbers.
                let halves: [usize; 2] = unsafe { transmute($sample as *const $pointee) };
                if halves[0] == 0 { WORD } else { 0 }
            };
            const FIELDS: List<Field> = List::new(&[
                Field::new::<usize>("address", Self::ADDRESS, usize::TYPE),
                Field::new::<usize>("length", WORD - Self::ADDRESS, usize::TYPE),
            ]);
            const NICHE: Option<Niche> =
                Niche::among::<&$pointee>(&[(Self::ADDRESS, Niche::new(WORD, 1))]);
        }
    )*};
}

wide! {
    [T] [T] = Self::SAMPLE;
    [] str = Wide::<[u8]>::SAMPLE;
    [] CStr = Wide::<[u8]>::SAMPLE;
}

generics! {
    [] &str: Str "&str" [] Wide::<str>::NICHE, fields: Wide::<str>::FIELDS;
    [] &CStr: CStr "&CStr" [] Wide::<CStr>::NICHE, fields: Wide::<CStr>::FIELDS;
    [T: Describe] &[T]: Slice "&" [T] Wide::<[T]>::NICHE, fields: Wide::<[T]>::FIELDS;
    [T: Describe] &mut [T]: Slice "&mut " [T] Wide::<[T]>::NICHE, fields: Wide::<[T]>::FIELDS;
    [T: Describe] &T: Reference "&" [T] Niche::new(WORD, align_of::<T>() as u128);
    [T: Describe] &mut T: Reference "&mut " [T] Niche::new(WORD, align_of::<T>() as u128);
    [T] *const T: Pointer "*const _" [] None;
    [T] *mut T: Pointer "*mut _" [] None;
    [T] NonNull<T>: Pointer "NonNull<_>" [] Niche::new(WORD, 1);
    [T] atomic::AtomicPtr<T>: Atomic "AtomicPtr" [*mut T] None;
    [T: ?Sized] PhantomData<T>: Tuple "PhantomData" [] None;
    [T: Describe, const N: usize] [T; N]: Array "" [T] if N == 0 { None } else { T::NICHE }, length: N;
}

macro_rules! tuples {
    ([$($known:tt)*]) => {};
    ([$($known:ident $known_index:tt)*] $part:ident $index:tt $($rest:tt)*) => {
        tuples!(@one $($known $known_index)* $part $index);
        tuples!([$($known $known_index)* $part $index] $($rest)*);
    };
    (@one $($part:ident $index:tt)*) => {
        generics! {
            [$($part: Describe),*] ($($part,)*): Tuple "" []
                Niche::among::<Self>(&[$((offset_of!(Self, $index), $part::NICHE)),*]),
                fields: List::new(&[
                    $(Field::new::<$part>(stringify!($index), offset_of!(Self, $index), $part::TYPE)),*
                ]) => $($part),*;
        }
    };
}
tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

/// The macros describe every function pointer that is spelt out. These serve behind a type alias.
macro_rules! functions {
    ($([$($parameter:ident)*])*) => {$(
        generics! {
            [$($parameter,)* R] fn($($parameter),*) -> R: Function "fn" [] FUNCTION_NICHE;
            [$($parameter,)* R] unsafe fn($($parameter),*) -> R: Function "fn" [] FUNCTION_NICHE;
            [$($parameter,)* R] extern "C" fn($($parameter),*) -> R: Function "fn" [] FUNCTION_NICHE;
            [$($parameter,)* R] unsafe extern "C" fn($($parameter),*) -> R: Function "fn" [] FUNCTION_NICHE;
        }
    )*};
}
functions!([] [A] [A B] [A B C] [A B C D] [A B C D E] [A B C D E F]);

#[expect(
    coherence_leak_check,
    reason = "`fn(&A)` is not an `fn(A)` for any one `A`"
)]
const _: () = {
    generics! {
        [A: ?Sized, R] fn(&A) -> R: Function "fn" [] FUNCTION_NICHE;
        [A: ?Sized, R] fn(&mut A) -> R: Function "fn" [] FUNCTION_NICHE;
        [A: ?Sized, R: ?Sized] fn(&A) -> &R: Function "fn" [] FUNCTION_NICHE;
        [A, B: ?Sized, R] fn(A, &B) -> R: Function "fn" [] FUNCTION_NICHE;
        [A, B: ?Sized, R] fn(A, &mut B) -> R: Function "fn" [] FUNCTION_NICHE;
        [A: ?Sized, B, R] fn(&A, B) -> R: Function "fn" [] FUNCTION_NICHE;
        [A: ?Sized, B, R] fn(&mut A, B) -> R: Function "fn" [] FUNCTION_NICHE;
        [A: ?Sized, B: ?Sized, R] fn(&A, &B) -> R: Function "fn" [] FUNCTION_NICHE;
        [A: ?Sized, B: ?Sized, R] fn(&mut A, &B) -> R: Function "fn" [] FUNCTION_NICHE;
        [A: ?Sized, B: ?Sized, R] fn(&A, &mut B) -> R: Function "fn" [] FUNCTION_NICHE;
        [A: ?Sized, B: ?Sized, R] fn(&mut A, &mut B) -> R: Function "fn" [] FUNCTION_NICHE;
    }
};
