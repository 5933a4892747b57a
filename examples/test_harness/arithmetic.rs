//! Tests that register themselves with the harness's macro.

use crate::harness::test_case;

test_case! {
    fn adds() {
        assert_eq!((1..=100).sum::<u32>(), 5050);
    }
}

test_case! {
    fn detects_overflow() {
        assert_eq!(u8::MAX.checked_add(1), None);
    }
}

test_case! {
    ignored = true,
    fn adds_tenths_exactly() {
        assert_eq!(0.1 + 0.2, 0.3);
    }
}
