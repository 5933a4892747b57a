//! Declarations get along with the other names in their scope.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

static STEPS: AtomicU32 = AtomicU32::new(0);

/// Appends a digit.
fn step(digit: u32) {
    STEPS.store(STEPS.load(Relaxed) * 10 + digit, Relaxed);
}

mod named_like_macros {
    use linkage::init;
    use std::env;

    macro_rules! local_log {
        () => {
            super::step(3)
        };
    }
    use local_log as log;

    #[init(unsafe, priority = 300)]
    fn log() {
        log!();
    }

    #[init(unsafe, priority = 400)]
    fn init() {
        super::step(4);
    }

    #[init(unsafe, priority = 200, after = self::env)]
    fn test() {
        super::step(2);
    }

    #[init(unsafe)]
    fn env() {
        assert!(env::var_os(env!("CARGO_PKG_NAME")).is_none());
        super::step(1);
    }

    #[linkage::linkage(weak)]
    pub fn format(number: u32) -> String {
        format!("default {number}")
    }
}

#[linkage::overrides(named_like_macros::format)]
fn format(number: u32) -> String {
    format!("override {number}")
}

#[test]
fn an_init_function_may_be_named_like_a_macro() {
    assert_eq!(STEPS.load(Relaxed), 1234);
}

#[test]
fn a_weak_function_may_be_named_like_a_macro() {
    assert_eq!(named_like_macros::format(1), "override 1");
}

#[test]
fn a_plain_set_may_be_declared_through_an_alias() {
    use linkage::Set as Registry;
    type Hooks<T> = linkage::Set<fn() -> T>;

    #[linkage::set]
    static NAMES: Registry<&str>;
    #[linkage::set]
    static HOOKS: Hooks<u8>;
    linkage::submit!(NAMES, "one");
    linkage::submit!(HOOKS, || 7);

    assert_eq!(NAMES[..], ["one"]);
    assert_eq!(HOOKS[0](), 7);
}
