//! Every refusal, with the message that a user sees. `TRYBUILD=overwrite` records new ones.
//!
//! `ours` has the messages that the macros write, and `elf` those of them that depend on the target. `rustc`
//! has mistakes that only the compiler can see.

use std::fs;
use std::path::Path;

/// The compiler whose wording the files in `rustc` record.
const IS_RECORDED_COMPILER: bool = rustversion::cfg!(stable(1.95));

#[test]
fn each_mistake_gets_its_message() {
    {
        let cases = trybuild::TestCases::new();
        cases.compile_fail("ours/*.rs");
        if cfg!(target_os = "linux") {
            cases.compile_fail("elf/*.rs");
        }
        if IS_RECORDED_COMPILER && cfg!(target_os = "linux") {
            cases.compile_fail("rustc/*.rs");
            return;
        }
    }

    // Any other compiler must refuse those too, in whatever words.
    let copies = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rustc");
    fs::create_dir_all(&copies).unwrap();
    for case in fs::read_dir("rustc").unwrap().map(Result::unwrap) {
        fs::copy(case.path(), copies.join(case.file_name())).unwrap();
    }
    // SAFETY: no other thread of this program uses the environment.
    unsafe { std::env::set_var("TRYBUILD", "overwrite") };
    trybuild::TestCases::new().compile_fail(copies.join("*.rs"));
}
