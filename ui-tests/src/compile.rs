//! Has trybuild compile the cases with a chosen compiler.
//!
//! trybuild knows one record for each case, and takes its compiler from the environment. So it runs in a child
//! process, on a copy of the cases that has no records, and writes down what that compiler prints.

use std::collections::BTreeMap;
use std::{env, fs};

use linkage_testkit::{Package, Run, Toolchain, repository};

use crate::cases;

/// The argument that makes this program call [`run_trybuild`].
pub const CHILD_ARGUMENT: &str = "trybuild";

/// What `toolchain` prints for each case. It panics if a case compiles.
pub fn errors(toolchain: Toolchain) -> BTreeMap<String, String> {
    let names = cases::ending_in(".rs");
    let mut package = Package::bin("cases", "fn main() {}");
    for name in &names {
        let file = format!("{name}.rs");
        let source = fs::read_to_string(cases::path(&file)).expect("read a case");
        package = package.file(&file, &source);
    }

    let scratch = repository().join(format!("target/compile-errors/{toolchain:?}"));
    let sources = scratch.join("sources");
    if sources.exists() {
        fs::remove_dir_all(&sources).expect("remove an earlier copy");
    }
    let copy = package.write_workspace(&sources);

    let this_program = env::current_exe().expect("find this program");
    toolchain
        .command(&this_program.to_string_lossy())
        .arg(CHILD_ARGUMENT)
        .current_dir(&copy)
        .env("CARGO_MANIFEST_DIR", &copy)
        .env("CARGO_TARGET_DIR", scratch.join("target"))
        .env("TRYBUILD", "overwrite")
        .succeed();

    let printed = |name: String| {
        let text = fs::read_to_string(copy.join(format!("{name}.stderr")));
        (name, text.expect("trybuild wrote the errors down"))
    };
    names.into_iter().map(printed).collect()
}

/// The child process's half of [`errors`].
pub fn run_trybuild() {
    let trybuild = trybuild::TestCases::new();
    for folder in cases::FOLDERS {
        trybuild.compile_fail(format!("{folder}/*.rs"));
    }
}
