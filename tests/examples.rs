//! Each example prints what its documentation says.

use linkage_testkit::{Finished, Run, Toolchain, repository};

fn run_example(name: &str, arguments: &[&str]) -> Finished {
    Toolchain::Current
        .command("cargo")
        .current_dir(repository())
        .args(["run", "--quiet", "--example", name, "--"])
        .args(arguments)
        .finish()
}

#[track_caller]
fn assert_prints(name: &str, arguments: &[&str], expected: &str) {
    let finished = run_example(name, arguments);
    assert!(finished.status.success(), "{finished}");
    assert_eq!(finished.stdout, expected);
}

#[test]
fn the_harness_runs_the_tests_of_every_module() {
    assert_prints(
        "test_harness",
        &[],
        "running 4 tests\n\
         test arithmetic::adds ... ok\n\
         test arithmetic::detects_overflow ... ok\n\
         test text::splits_words ... ok\n\
         test text::starts_with_a_dictionary ... ok\n\
         4 passed, 0 failed, 1 left out\n",
    );
}

#[test]
fn the_harness_lists_tests() {
    assert_prints(
        "test_harness",
        &["--list"],
        "arithmetic::adds\n\
         arithmetic::detects_overflow\n\
         text::splits_words\n\
         text::starts_with_a_dictionary\n",
    );
}

#[test]
fn the_harness_filters_tests_by_name() {
    assert_prints(
        "test_harness",
        &["words"],
        "running 1 test\n\
         test text::splits_words ... ok\n\
         1 passed, 0 failed, 4 left out\n",
    );
}

#[test]
fn the_harness_reports_a_failing_test() {
    let finished = run_example("test_harness", &["--ignored"]);

    assert_eq!(finished.status.code(), Some(1), "{finished}");
    assert_eq!(
        finished.stdout,
        "running 1 test\n\
         test arithmetic::adds_tenths_exactly ... FAILED\n\
         0 passed, 1 failed, 4 left out\n"
    );
}

#[test]
fn the_harness_refuses_an_unknown_option() {
    let finished = run_example("test_harness", &["--lsit"]);

    assert_eq!(finished.status.code(), Some(2), "{finished}");
    assert!(
        finished.stderr.contains("unknown option --lsit"),
        "{finished}"
    );
}

#[test]
fn the_placement_example_finds_its_items_in_its_own_file() {
    assert_prints(
        "placement",
        &[],
        "the version section holds \"firmware 1.4.2\"\n\
         the recovery section holds code that nothing calls\n",
    );
}

#[test]
fn a_librarys_constructor_runs_without_the_program_calling_it() {
    assert_prints(
        "library_constructor",
        &[],
        "checksum: table built\n\
         main: the CRC-32 of \"123456789\" is cbf43926\n\
         checksum: 9 bytes summed\n",
    );
}

#[test]
fn a_frameworks_attribute_registers_trait_objects() {
    assert_prints("exporters", &[], "Csv: 1,2,3\nLines: 1\n2\n3\n");
    assert_prints("exporters", &["Csv"], "Csv: 1,2,3\n");
}

#[test]
fn the_command_registry_lists_help_by_topic_and_name() {
    assert_prints(
        "commands",
        &["help"],
        "Text\n  \
           count    counts words\n  \
           upper    prints its argument in capitals\n\
         Arithmetic\n  \
           add      adds numbers\n\
         The shell\n  \
           help     lists the commands\n  \
           stats    shows how often each command ran\n",
    );
}

#[test]
fn the_command_registry_counts_each_commands_runs() {
    assert_prints(
        "commands",
        &["add 2 3", "upper hello", "add 4 5", "stats"],
        "5\nHELLO\n9\n\
         add      2\n\
         count    0\n\
         help     0\n\
         stats    1\n\
         upper    1\n",
    );
}

#[test]
fn the_command_registry_refuses_an_unknown_command() {
    let finished = run_example("commands", &["hlep"]);

    assert_eq!(finished.status.code(), Some(1), "{finished}");
    assert!(
        finished.stderr.contains("unknown command `hlep`"),
        "{finished}"
    );
}
