//! Items keep their meaning, however they are written.

#[linkage::set]
static NUMBERS: linkage::Set<u32>;
#[linkage::set]
static KEYED: linkage::Map<u32, u8>;

struct Owner;

/// `$three * 10` is 30 only if the fragment stays one operand.
macro_rules! thirty_everywhere {
    ($three:expr) => {
        #[linkage::linkage(used)]
        static USED: u32 = $three * 10;
        #[linkage::entry(NUMBERS)]
        static NAMED: u32 = 10 * $three;
        linkage::submit!(NUMBERS, $three.pow(1) * 10);
        linkage::submit!(KEYED, 0, key = $three * 10);

        #[linkage::linkage]
        impl Owner {
            const THIRTY: u32 = $three * 10;
        }

        #[linkage::linkage(align = 64)]
        fn after_an_inner_attribute() -> u32 {
            #![allow(unused)]
            $three * 10
        }
    };
}
thirty_everywhere!(1_u32 + if cfg!(test) { 2 } else { 7 });

#[test]
fn an_expression_from_a_macro_stays_one_operand() {
    let named: &u32 = &NAMED;
    assert_eq!(
        [USED, *named, Owner::THIRTY, after_an_inner_attribute()],
        [30; 4]
    );
    assert_eq!(NUMBERS[..], [30, 30]);
    assert!(KEYED.contains_key(30));
}

#[test]
fn an_arrays_length_from_a_macro_is_the_same_in_the_declaration_and_the_storage() {
    macro_rules! buffers {
        ($header:expr) => {
            #[linkage::linkage(align = 64)]
            static ALIGNED: [u8; 100 - $header] = [1; 100 - $header];
            #[linkage::linkage(weak)]
            static WEAK: [u8; 100 - $header] = [1; 100 - $header];
        };
    }
    buffers!(8 + 40);
    assert_eq!([ALIGNED, WEAK], [[1; 52]; 2]);
}

#[test]
fn an_initialiser_may_start_with_a_block() {
    #[linkage::set]
    static SUMS: linkage::Set<u32>;
    #[linkage::entry(SUMS)]
    #[linkage::linkage(used)]
    static SUM: u32 = if cfg!(test) { 1 } else { 2 } + 3;
    linkage::submit!(SUMS, if cfg!(test) { 1 } else { 2 } + 3);
    #[linkage::set]
    static SORTED: linkage::OrderedSet<u32>;
    linkage::submit!(SORTED, if cfg!(test) { 1 } else { 2 } + 3);
    #[linkage::linkage(weak)]
    static WEAK: u32 = if cfg!(test) { 1 } else { 2 } + 3;

    assert_eq!([SUMS[0], SUMS[1], SORTED[0], WEAK], [4; 4]);
}

#[test]
fn an_aligned_static_may_leave_its_lifetimes_out() {
    #[linkage::linkage(align = 64)]
    static TEXT: (&str, std::borrow::Cow<'_, str>) = ("one", std::borrow::Cow::Borrowed("two"));

    assert_eq!((TEXT.0, &*TEXT.1), ("one", "two"));
}

#[test]
fn a_path_in_a_pattern_is_not_a_receiver() {
    #[linkage::linkage(weak)]
    fn take(self::Owner: Owner) -> u8 {
        7
    }

    assert_eq!(take(Owner), 7);
}

#[test]
fn an_unsafe_function_is_an_entry_of_a_set_of_such() {
    #[linkage::set]
    static READERS: linkage::Set<unsafe fn(*const u8) -> u8>;

    #[linkage::entry(READERS)]
    unsafe fn read(pointer: *const u8) -> u8 {
        // SAFETY: the caller's promise.
        unsafe { *pointer }
    }

    // SAFETY: a reference is valid for reads.
    assert_eq!(unsafe { READERS[0](&7) }, 7);
}
