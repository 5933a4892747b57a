//! `dump --section`, on a C program and on each format.

mod support;

use linkage_testkit::{CBuild, Run};
use serde_json::{Value, json};
use support::{fixture, linkage};

const PROGRAM: &str = r#"
    #include <stdio.h>
    #if defined(_MSC_VER)
    #pragma section("cmds", read, write)
    #define PLACED __declspec(allocate("cmds"))
    #elif defined(__APPLE__)
    #define PLACED __attribute__((used, section("__DATA,cmds")))
    #else
    #define PLACED __attribute__((used, section("cmds")))
    #endif

    int table[4] = {1, 2, 3, 4};
    int reboot_now(const char *reason) { return reason[0]; }

    struct command { const char *name; size_t flags; int (*run)(const char *); int *slot; };
    PLACED struct command commands[] = {{"reboot", 3, reboot_now, &table[2]}, {"say", 2, puts, 0}};

    int main(int count, char **words) { return commands[count].run(words[0]); }
"#;

#[test]
fn a_section_that_c_filled_shows_its_pointers() {
    let program = CBuild::new(PROGRAM).program();
    let section = &support::json(linkage("dump", program.path(), &["--section", "cmds"]))[0];
    let word = size_of::<usize>();
    let pointers = section["pointers"].as_array().unwrap();
    let column =
        |name: &str| Value::from_iter(pointers.iter().map(|pointer| pointer[name].clone()));
    assert_eq!(
        column("offset"),
        json!([0, 2 * word, 3 * word, 4 * word, 6 * word])
    );
    assert_eq!(
        [&pointers[0]["text"], &pointers[3]["text"]],
        ["reboot", "say"]
    );

    let printed = linkage("dump", program.path(), &["--section", "cmds"])
        .succeed()
        .stdout;
    assert!(
        printed.starts_with("cmds: ") && printed.contains(" \"reboot\"\n"),
        "{printed}"
    );
    // MSVC keeps symbols in another file.
    if cfg!(not(target_env = "msvc")) {
        assert_eq!(
            [&pointers[1]["symbol"], &pointers[4]["symbol"]],
            ["reboot_now", "puts"]
        );
        assert!(printed.contains(" -> reboot_now\n"), "{printed}");
    }
    // Only ELF gives a symbol's size.
    if cfg!(not(any(windows, target_vendor = "apple"))) {
        assert_eq!(pointers[2]["symbol"], "table+0x8");
    }
}

#[test]
fn each_format_has_its_own_way_to_name_a_section() {
    let dump = |file, name| support::json(linkage("dump", fixture(file), &["--section", name]));
    let presences = |file, name| dump(file, name)[0]["pointers"].as_array().unwrap().len();
    assert_eq!(presences("x86_64-msvc.dll", ".lksets"), 7);
    assert_eq!(presences("arm64-chained.dylib", "__linkage_sets"), 7);
    assert_eq!(
        presences("x86_64-opcodes.dylib", "__DATA,__linkage_sets"),
        7
    );
    assert_eq!(
        dump("x86_64-msvc.dll", ".lktally_was_longer"),
        dump("x86_64-msvc.dll", ".lktally")
    );
    assert!(
        support::refusal(linkage(
            "dump",
            fixture("arm64-chained.dylib"),
            &["--section", "__TEXT,__linkage_sets"]
        ))
        .contains("no section")
    );
}

#[test]
fn a_section_need_not_be_both_loaded_and_stored() {
    let dump = |name| {
        support::json(linkage(
            "dump",
            fixture("cortex-m.elf"),
            &["--section", name],
        ))[0]
            .clone()
    };
    let notes = dump(".linkage.notes");
    assert!(
        notes["address"].is_null()
            && notes["bytes"]
                .as_str()
                .unwrap()
                .starts_with("6c696e6b61676531"),
        "{notes}"
    );
    let zeros = dump(".bss");
    assert!(
        zeros["address"].is_string() && zeros["bytes"].as_str().unwrap().starts_with("00000000"),
        "{zeros}"
    );
}
