//! Where a set may be declared, and by which names entries may reach it.

#![forbid(unsafe_code)]
#![deny(warnings)]

use linkage::Set;

#[test]
fn sets_of_one_name_in_two_modules_are_separate() {
    mod bytes {
        #[linkage::set]
        pub static TESTS: linkage::Set<u8>;
    }
    mod words {
        #[linkage::set]
        pub static TESTS: linkage::Set<u64>;
    }
    linkage::submit!(bytes::TESTS, 1);
    linkage::submit!(words::TESTS, u64::MAX);

    assert_eq!(bytes::TESTS[..], [1]);
    assert_eq!(words::TESTS[..], [u64::MAX]);
}

#[test]
fn sets_of_one_name_in_two_functions_are_separate() {
    fn first() -> &'static [u8] {
        #[linkage::set]
        static LOCAL: Set<u8>;
        linkage::submit!(LOCAL, 1);
        &LOCAL
    }
    fn second() -> &'static [u8] {
        #[linkage::set]
        static LOCAL: Set<u8>;
        #[linkage::entry(LOCAL)]
        static ENTRY: u8 = 2;
        &LOCAL
    }

    assert_eq!(first(), [1]);
    assert_eq!(second(), [2]);
}

#[test]
fn a_users_macro_may_declare_a_set_and_add_to_it() {
    macro_rules! registry {
        ($(#[$attribute:meta])* $visibility:vis $name:ident: $element:ty) => {
            $(#[$attribute])*
            #[linkage::set]
            $visibility static $name: linkage::Set<$element>;
        };
    }
    macro_rules! register {
        ($set:path, $name:ident: $element:ty = $value:expr) => {
            #[linkage::entry($set)]
            static $name: $element = $value;
            linkage::submit!($set, $value);
        };
    }

    registry! {
        /// The ports to listen on.
        pub PORTS: u16
    }
    register!(PORTS, HTTP: u16 = 40 * 2);

    assert_eq!(PORTS[..], [80, 80]);
}

#[test]
fn a_macro_that_declares_a_set_twice_from_one_span_makes_two_sets() {
    macro_rules! modules_with_a_set {
        ($($module:ident = $value:expr),*) => {$(
            mod $module {
                #[linkage::set]
                pub static ITEMS: linkage::Set<u32>;
                linkage::submit!(ITEMS, $value);
            }
        )*};
    }
    modules_with_a_set!(left = 1, right = 2);

    assert_eq!(left::ITEMS[..], [1]);
    assert_eq!(right::ITEMS[..], [2]);
}

#[test]
fn a_macro_that_declares_a_set_twice_in_one_module_makes_two_sets() {
    macro_rules! set_of {
        ($value:expr) => {{
            #[linkage::set]
            static ITEMS: Set<u32>;
            linkage::submit!(ITEMS, $value);
            &ITEMS[..]
        }};
    }

    assert_eq!(set_of!(1), [1]);
    assert_eq!(set_of!(2), [2]);
}

mod facade {
    mod hidden {
        #[linkage::set]
        pub static CODECS: linkage::Set<&'static str>;
    }
    pub use hidden::CODECS;
    pub use hidden::CODECS as FORMATS;
}

mod through_a_rename {
    use crate::facade::FORMATS as KNOWN;

    #[linkage::entry(KNOWN)]
    static PNG: &str = "png";
}

mod through_a_glob {
    use crate::facade::*;

    linkage::submit!(CODECS, "gif");
}

#[test]
fn a_set_may_be_re_exported_and_renamed() {
    linkage::submit!(facade::FORMATS, "jpeg");

    let mut codecs = facade::CODECS.to_vec();
    codecs.sort_unstable();
    assert_eq!(codecs, ["gif", "jpeg", "png"]);
}

#[test]
fn a_set_may_have_restricted_visibility_and_a_private_element_type() {
    mod outer {
        struct Secret(u8);

        mod inner {
            #[linkage::set]
            pub(super) static SECRETS: linkage::Set<super::Secret>;
        }
        linkage::submit!(inner::SECRETS, Secret(3));

        pub(crate) fn total() -> u8 {
            inner::SECRETS.iter().map(|secret| secret.0).sum()
        }
    }

    assert_eq!(outer::total(), 3);
}

#[test]
fn names_may_be_raw_or_not_ascii() {
    #[linkage::set]
    static GRÖSSEN: Set<fn() -> u8>;
    #[linkage::entry(GRÖSSEN)]
    fn r#type() -> u8 {
        1
    }

    #[linkage::set]
    #[expect(non_upper_case_globals)]
    static r#match: Set<u8>;
    linkage::submit!(r#match, 2);

    assert_eq!(GRÖSSEN[0](), 1);
    assert_eq!(r#match[..], [2]);
}

#[test]
fn cfg_chooses_sets_and_entries_on_either_side_of_the_attribute() {
    #[linkage::set]
    #[cfg(false)]
    static CHOSEN: Set<Missing>;

    /// A doc comment before the attribute.
    #[cfg(true)]
    #[linkage::set]
    /// And one after it.
    static CHOSEN: Set<u8>;

    #[cfg(false)]
    #[linkage::entry(CHOSEN)]
    static OFF_BEFORE: u8 = 1;

    #[linkage::entry(CHOSEN)]
    #[cfg(false)]
    static OFF_AFTER: u8 = 2;

    #[cfg(false)]
    linkage::submit!(CHOSEN, 3);

    /// A documented entry.
    #[cfg_attr(true, linkage::entry(CHOSEN))]
    static ON: u8 = 4;

    assert_eq!(CHOSEN[..], [4]);
}

#[test]
fn an_entry_in_a_generic_function_is_added_once() {
    #[linkage::set]
    static CALL_SITES: Set<u8>;

    fn size_of_logged<T>() -> usize {
        linkage::submit!(CALL_SITES, 1);
        size_of::<T>()
    }

    assert_eq!(size_of_logged::<u8>() + size_of_logged::<u16>(), 3);
    assert_eq!(CALL_SITES[..], [1]);
}

#[test]
fn an_entrys_value_may_use_names_that_a_macro_might_pick() {
    const ENTRY: u8 = 1;
    const VALUE: u8 = 2;
    const SET: u8 = 4;
    const NODE: u8 = 8;

    #[linkage::set]
    static SUMS: Set<u8>;
    linkage::submit!(SUMS, ENTRY + VALUE + SET + NODE);
    #[linkage::entry(SUMS)]
    static SUM: u8 = ENTRY + VALUE + SET + NODE;

    assert_eq!(SUMS[..], [15, 15]);
}

#[test]
fn sets_need_no_prelude() {
    #[no_implicit_prelude]
    mod bare {
        #[::linkage::set]
        pub static BARE: ::linkage::Set<fn() -> u8>;

        #[::linkage::entry(BARE)]
        static FIRST: fn() -> u8 = || 1;

        #[::linkage::entry(BARE)]
        fn second() -> u8 {
            2
        }

        ::linkage::submit!(BARE, || 4);
    }

    assert_eq!(bare::BARE.iter().map(|entry| entry()).sum::<u8>(), 7);
}
