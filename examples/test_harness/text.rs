//! Tests with a fixture that an init function prepares, one of them registered without the macro.

use std::sync::OnceLock;

use crate::harness::{TESTS, Test, test_case};

static DICTIONARY: OnceLock<Vec<&str>> = OnceLock::new();

// SAFETY: It only allocates and sets a `OnceLock`, and neither needs `main` to have started.
#[linkage::init(unsafe)]
fn load_dictionary() {
    DICTIONARY.get_or_init(|| vec!["link", "load", "run"]);
}

#[linkage::entry(TESTS)]
static STARTS_WITH_A_DICTIONARY: Test = Test {
    path: concat!(module_path!(), "::starts_with_a_dictionary"),
    ignored: false,
    run: || assert!(DICTIONARY.get().is_some()),
};

test_case! {
    fn splits_words() {
        let words: Vec<_> = "link  load\trun".split_whitespace().collect();
        assert_eq!(Some(&words), DICTIONARY.get());
    }
}
