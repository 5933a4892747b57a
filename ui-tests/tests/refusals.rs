//! The compile errors, with the compiler that runs the tests. `.ci/run` adds the other compilers of CI.

use std::process::Command;

use linkage_testkit::Run;

#[test]
fn each_mistake_gets_its_message() {
    Command::new(env!("CARGO_BIN_EXE_compile-errors"))
        .arg("compare")
        .succeed();
}
