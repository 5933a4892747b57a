//! Targets that run from flash. Start-up code fills only `.data` and `.bss`, so a writable section of any
//! other name would hold garbage.

/// A record stays in flash, and points at its slots in `.bss`.
pub(crate) type RecordSlots = &'static crate::ordered::Slots;

/// What `__slots!` gives.
pub(crate) type SlotSource = RecordSlots;

pub(crate) const fn record_slots(slots: SlotSource) -> RecordSlots {
    slots
}

#[doc(hidden)]
#[macro_export]
macro_rules! __slots {
    () => {{
        static __LINKAGE_SLOTS: $crate::__private::Slots = $crate::__private::Slots::UNBUILT;
        &__LINKAGE_SLOTS
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __check_element {
    ($element:ty) => {
        $crate::__entries_stay_in_flash_so_put_mutable_parts_behind_a_reference_or_use_an_ordered_set!(
            $element
        );
    };
}

/// Only a type without interior mutability can be borrowed in a constant. Stable Rust has no other test,
/// so the remedy is in the macro's name, which the error shows.
#[doc(hidden)]
#[macro_export]
macro_rules! __entries_stay_in_flash_so_put_mutable_parts_behind_a_reference_or_use_an_ordered_set {
    ($element:ty) => {
        const _: &[$element; 0] = &$crate::__private::no_values(::core::ptr::null());
    };
}
