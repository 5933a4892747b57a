//! The macros read types and initialisers as tokens. These are the spellings that could mislead them.
#![allow(dead_code, reason = "the types are only described")]
#![allow(
    clippy::deref_addrof,
    clippy::type_complexity,
    reason = "odd spellings are the point"
)]

use linkage::Describe;
use linkage::format::{List, Text, Type, TypeRef};

fn items<T>(list: &List<T>) -> &'static [T] {
    // SAFETY: a list in a description was made from a static slice.
    unsafe { list.items() }
}

fn text(text: &Text) -> &'static str {
    str::from_utf8(items(text)).unwrap()
}

fn follow(description: TypeRef) -> Option<&'static Type> {
    // SAFETY: it is null, or points at a constant.
    unsafe { description.0.as_ref() }
}

/// `(name, size)` of each field.
fn fields<T: Describe>() -> Vec<(&'static str, usize)> {
    let fields = items(&follow(T::TYPE).unwrap().fields).iter();
    fields
        .map(|field| (text(&field.name), field.size))
        .collect()
}

const WORD: usize = size_of::<usize>();

#[test]
fn parentheses_after_pub_may_be_a_type() {
    #[derive(Describe)]
    struct Tuple(
        pub (u8, u8, u8),
        pub(crate) (u16,),
        pub(crate) u32,
        pub (self::Byte, u8),
    );

    assert_eq!(fields::<Tuple>(), [("0", 3), ("1", 2), ("2", 4), ("3", 2)]);
}

type Byte = u8;

#[test]
fn function_pointers_are_named_by_their_signature() {
    #[derive(Describe)]
    struct Functions<'a> {
        variadic: unsafe extern "C" fn(format: *const u8, _: core::ffi::c_int, ...) -> !,
        bound: for<'b> fn(&'b str, &'a u8) -> &'b str,
        curried: fn(Result<u8, u16>) -> fn(u16) -> Result<u8, u16>,
    }

    let fields = items(&follow(Functions::TYPE).unwrap().fields).iter();
    let functions = fields.map(|field| follow(field.description).unwrap());
    assert_eq!(
        Vec::from_iter(functions.map(|it| (text(&it.name), items(&it.arguments).len()))),
        [
            (
                "unsafe extern \"C\" fn(*const u8, core::ffi::c_int, ...) -> !",
                3
            ),
            ("for<'b> fn(&'b str, &'static u8) -> &'b str", 3),
            ("fn(Result<u8, u16>) -> fn(u16) -> Result<u8, u16>", 2),
        ]
    );
}

#[test]
fn generics_may_have_bounds_defaults_and_a_where_clause() {
    #[derive(Describe)]
    struct Generic<T: std::ops::Add<Output = u8> + 'static = u8, const N: usize = { 1 + 2 }>(
        #[describe(skip)] T,
        [fn(T) -> u8; N],
        Option<&'static Generic<T, N>>,
        <Vec<u16> as IntoIterator>::Item,
    )
    where
        fn(u8) -> u8: Copy;

    assert_eq!(
        fields::<Generic>(),
        [("", 1), ("1", 3 * WORD), ("2", WORD), ("3", 2)]
    );
}

#[test]
fn a_discriminant_may_hold_commas_and_angle_brackets() {
    #[derive(Describe)]
    enum Choice {
        Shifted = 1 << 3,
        Turbofish = size_of::<Result<u8, u8>>() as isize,
        Compared = if 1 < 2 { 7 } else { 9 },
        Qualified = <u8>::MAX as isize,
    }

    let variants = items(&follow(Choice::TYPE).unwrap().variants).iter();
    assert_eq!(
        Vec::from_iter(variants.map(|variant| text(&variant.name))),
        ["Shifted", "Turbofish", "Compared", "Qualified"]
    );
}

#[test]
fn a_macros_fragments_keep_their_meaning_in_a_type() {
    macro_rules! declare {
        ($visibility:vis $ty:ty, $length:expr) => {
            #[derive(Describe)]
            struct FromMacro($visibility $ty, Option<$ty>, [u8; $length * 2]);
        };
    }
    declare!(fn(u8, u8) -> u8, 1 + 2);

    assert_eq!(fields::<FromMacro>(), [("0", WORD), ("1", WORD), ("2", 6)]);
}

#[test]
fn a_macros_fragments_keep_their_meaning_in_an_initialiser() {
    struct Wrapper<T>(T);
    #[linkage::set]
    static VALUES: linkage::OrderedSet<i32>;
    macro_rules! squares {
        ($($operand:expr),*) => {$(linkage::submit!(VALUES, $operand.pow(2));)*};
    }
    macro_rules! from_types {
        ($ty:ty, $path:path) => {
            linkage::submit!(VALUES, size_of::<$ty>() as i32);
            linkage::submit!(VALUES, $path { 0: 5 }.0);
        };
    }
    squares!(
        1_i32 + 2,
        -4_i32,
        !1_i32,
        5_u8 as i32,
        *&6_i32,
        const { 2_i32 } << 2
    );
    from_types!(Result<u8, u8>, Wrapper::<i32>);

    assert!(
        VALUES.iter().eq(&[9, 16, 4, 25, 36, 64, 2, 5]),
        "{VALUES:?}"
    );
}
