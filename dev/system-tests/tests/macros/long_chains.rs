//! `after` has no limit on the length of a chain.

use linkage_testkit::{Build, Package};

#[test]
fn two_thousand_init_functions_each_run_after_the_next() {
    const LENGTH: usize = 2000;
    let mut source = String::from(
        r#"static ORDER: std::sync::Mutex<Vec<usize>> = std::sync::Mutex::new(Vec::new());
        fn record(number: usize) { ORDER.lock().unwrap().push(number) }
        fn main() { print!("{:?}", ORDER.lock().unwrap()) }"#,
    );
    for number in 0..LENGTH {
        let next = number + 1;
        let after = if next < LENGTH {
            format!(", after = step_{next}")
        } else {
            String::new()
        };
        source +=
            &format!("\n#[linkage::init(unsafe{after})] fn step_{number}() {{ record({number}) }}");
    }

    let printed = Build::new(&Package::bin("chain", &source)).build().run();
    assert_eq!(printed, format!("{:?}", Vec::from_iter((0..LENGTH).rev())));
}
