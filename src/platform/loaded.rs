//! Targets whose loader gives every section its contents.

/// A record holds its slots. That also makes all records writable, so their sections have equal flags.
pub(crate) type RecordSlots = crate::ordered::Slots;

/// What `__slots!` gives.
pub(crate) type SlotSource = ();

pub(crate) const fn record_slots((): SlotSource) -> RecordSlots {
    RecordSlots::UNBUILT
}

#[doc(hidden)]
#[macro_export]
macro_rules! __slots {
    () => {
        ()
    };
}

/// Checks that a plain set can hold `$element`.
#[doc(hidden)]
#[macro_export]
macro_rules! __check_element {
    ($element:ty) => {
        // The s390x ABI aligns every static to two bytes, which would leave gaps between odd sizes.
        #[cfg(target_arch = "s390x")]
        const _: () = ::core::assert!(
            ::core::mem::size_of::<$element>() % 2 == 0,
            "on s390x the size of a set's element must be even; add `#[repr(align(2))]`"
        );
    };
}
