//! What Windows linkers and DLLs do differently.

use std::process::Command;

use linkage_testkit::targets::{Report, Target, conformance, drive_dll};
use linkage_testkit::{Artifact, Build, Package, Run, repository};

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
fn windows_gnu_runs_fini_once_however_the_program_ends() {
    for (ending, status) in [
        ("", 0),
        ("std::process::exit(3)", 3),
        (
            "std::thread::spawn(|| std::process::exit(4)).join().unwrap()",
            4,
        ),
    ] {
        let source = format!(
            r#"#[linkage::fini(unsafe)] fn first() {{ println!("first") }}
            #[linkage::fini(unsafe, priority = 200)] fn second() {{ println!("second") }}
            fn main() {{ std::thread::spawn(|| ()).join().unwrap(); println!("main"); {ending} }}"#
        );
        let program = Target::WindowsGnu
            .configure(Build::new(&Package::bin("ending", &source)))
            .build();
        let finished = Target::WindowsGnu.finish(&program);
        assert_eq!(
            (finished.status.code(), &*finished.stdout),
            (Some(status), "main\nfirst\nsecond\n"),
            "{ending}"
        );
    }
}

/// An object file from `source`, as clang compiles it for `target`.
fn compile_c(target: &str, source: &str) -> Artifact {
    let object = Artifact::named("entries.obj");
    let file = object.folder().join("entries.c");
    std::fs::write(&file, source).expect("write the source");
    let mut clang = Command::new("clang-19");
    clang.args(["-c", "-Wall", "-Werror"]);
    clang
        .arg(format!("--target={target}"))
        .arg("-I")
        .arg(repository().join("include"));
    clang.arg(file).arg("-o").arg(object.path()).succeed();
    object
}

#[test]
fn windows_msvc_takes_c_entries_whether_or_not_they_are_const() {
    let c = r#"
        #include <linkage.h>
        LINKAGE_ENTRY(plain, unsigned) static const unsigned one = 1;
        LINKAGE_ENTRY(atomic, unsigned) static const unsigned ten = 10;
        LINKAGE_ENTRY(writable, unsigned) static unsigned hundred = 100;
    "#;
    let source = r#"
        use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
        #[linkage::set(unsafe, section = "plain")] static PLAIN: linkage::Set<u32>;
        #[linkage::set(unsafe, section = "atomic")] static ATOMIC: linkage::Set<AtomicU32>;
        #[linkage::set(unsafe, section = "writable")] static WRITABLE: linkage::Set<u32>;
        mod elsewhere {
            linkage::submit!(super::PLAIN, 4);
            linkage::submit!(super::ATOMIC, super::AtomicU32::new(20));
        }
        shell::entry!(main);
        fn main() {
            let atomic: u32 = ATOMIC.iter().map(|entry| entry.fetch_add(1, Relaxed)).sum();
            shell::println!("{} {atomic} {:?}", PLAIN.iter().sum::<u32>(), WRITABLE);
        }"#;
    let target = Target::WindowsMsvc;
    let object = compile_c(target.tuple(), c);
    for profile in conformance::PROFILES {
        let build = target.configure(Build::new(&conformance::on_shell("mixed", source)));
        let program = build.link(&object).profile(profile).build();
        assert_eq!(target.run(&program), "5 30 [100]\n", "{profile:?}");
    }
}

#[test]
fn on_32_bit_x86_a_stdcall_function_has_the_symbol_that_c_gives_it() {
    let c = "
        int __stdcall hidden(char, long long);
        int __stdcall method(void *, int);
        int __stdcall weak(short);
        int __stdcall kept(void);
        int from_c(void) { return hidden(1, 2) + method(0, 3) + weak(4) + kept(); }
    ";
    let source = r#"
        #[linkage::linkage(unsafe, name = "hidden", visibility = "hidden")]
        extern "stdcall" fn one(_: u8, _: u64) -> i32 { 1 }
        pub struct Device;
        #[linkage::linkage]
        impl Device {
            #[linkage::linkage(unsafe, name = "method", visibility = "hidden")]
            extern "stdcall" fn two(&self, _: i32) -> i32 { 2 }
        }
        #[linkage::linkage(unsafe, name = "weak", weak)] extern "stdcall" fn three(_: u16) -> i32 { 0 }
        #[linkage::overrides(three)] extern "stdcall" fn replaced(_: u16) -> i32 { 3 }
        #[linkage::linkage(unsafe, name = "kept", weak)] extern "stdcall" fn four() -> i32 { 4 }

        unsafe extern "C" { safe fn from_c() -> i32; }
        shell::entry!(main);
        fn main() { shell::println!("{}", from_c() + three(0) + four()); }"#;
    let object = compile_c("i686-pc-windows-msvc", c);
    for profile in conformance::PROFILES {
        let build =
            Target::Uefi32.configure(Build::new(&conformance::on_shell("decorated", source)));
        // The link fails unless each of C's four references finds its symbol.
        let program = build.link(&object).profile(profile).build();
        assert!(program.binary().section(".text").is_some(), "{profile:?}");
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
