//! What Windows linkers and DLLs do differently.

use linkage_testkit::targets::{Report, Target, conformance, drive_dll};
use linkage_testkit::{Build, Package};

use crate::support::assert_refused;

#[test]
fn windows_gnu_keeps_entries_where_ld_drops_used_statics() {
    let program = Package::bin(
        "collected",
        r#"
        #[used]
        #[unsafe(link_section = ".by_hand$b")]
        static BY_HAND: [u8; 13] = *b"plain #[used]";

        #[linkage::linkage(section = ".placed", used)]
        static PLACED: [u8; 17] = *b"linkage's `used`.";

        #[linkage::set]
        static NUMBERS: linkage::Set<u32>;
        linkage::submit!(NUMBERS, 1);
        linkage::submit!(NUMBERS, 2);

        fn main() {
            println!("{} {}", NUMBERS.len(), NUMBERS.iter().sum::<u32>());
        }
        "#,
    );
    for profile in conformance::PROFILES {
        let program = Target::WindowsGnu
            .configure(Build::new(&program))
            .profile(profile)
            .stripped()
            .build();
        let binary = program.binary();
        assert!(
            !binary.contains(b"plain #[used]"),
            "ld no longer drops it, so this test shows nothing"
        );
        assert!(
            binary
                .section(".placed")
                .expect("the section")
                .bytes
                .starts_with(b"linkage's `used`.")
        );
        assert_eq!(Target::WindowsGnu.run(&program), "2 3\n", "{profile:?}");
    }
}

#[test]
fn windows_gnu_dll_runs_fini_at_unload_and_at_exit() {
    let expected = conformance::expected_output();
    let (init, main, fini) = conformance::phases(&expected);
    let expected = format!("{init}loaded\n{fini}unloaded\n{init}{main}exiting\n{fini}");

    for profile in conformance::PROFILES {
        let dll = conformance::build(Target::WindowsGnuDll, profile);
        let host = drive_dll(
            &dll,
            &[
                "load", "loaded", "unload", "unloaded", "load", "run", "exiting",
            ],
        );
        assert!(host.status.success(), "{host}");
        Report::parse(&host.stdout).assert_equals(&Report::parse(&expected), profile);
    }
}

#[test]
fn windows_gnu_refuses_a_named_weak_item() {
    let source =
        r#"#[linkage::linkage(unsafe, weak, name = "on_idle")] pub extern "C" fn on_idle() {}"#;
    assert_refused(
        Target::WindowsGnu,
        source,
        "this target has no weak symbols",
    );
}

/// lld-link never pads, so the program adds the zeros that Microsoft's incremental linker would.
#[test]
fn windows_msvc_never_reads_padding_as_an_entry() {
    let target = Target::WindowsMsvc;
    let numbers = Package::lib(
        "numbers",
        "#![no_std]
        #[linkage::set]
        pub static NUMBERS: linkage::Set<u32>;
        linkage::submit!(NUMBERS, 0);
        linkage::submit!(NUMBERS, 7);",
    );
    let build = |source: &str| {
        target.configure(Build::new(
            &conformance::on_shell("padded", source).dependency(&numbers),
        ))
    };
    // A set's ID depends on what its crate is built for, so it is read from this very dependency.
    let messages = build("shell::entry!(main); fn main() {}")
        .cargo("build", &["--message-format=json"])
        .stdout;
    let library = messages
        .split('"')
        .find(|text| text.contains("/libnumbers-") && text.ends_with(".rlib"));
    let library = std::fs::read(library.expect("cargo names the rlib")).expect("read the rlib");
    let id = set_id(&String::from_utf8_lossy(&library));

    let run_with_zeros_in = |sections: &[&str]| {
        let mut source = String::from(
            r#"shell::entry!(main);
            fn main() {
                shell::println!("{} entries", numbers::NUMBERS.len());
            }"#,
        );
        for (index, section) in sections.iter().enumerate() {
            source += &format!(
                "#[used] #[unsafe(link_section = \"{section}{id}$b\")] static PADDING_{index}: [u32; 2] = [0; 2];"
            );
        }
        target.finish(&build(&source).build())
    };

    // Padding in the tally alone is harmless, and an entry of zeros is not taken for padding.
    assert_eq!(run_with_zeros_in(&[".lktally$"]).stdout, "2 entries\n");

    let padded = run_with_zeros_in(&[".lktally$", ".l"]);
    assert!(!padded.status.success(), "{padded}");
    assert!(
        padded.stdout.contains("link with /INCREMENTAL:NO"),
        "{padded}"
    );
}

/// The hash in the section names of a library's only set.
fn set_id(library: &str) -> String {
    let mut ids = library
        .split(".lktally$")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('$')?.0));
    let id = ids.find(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    id.expect("a tally section").to_owned()
}
