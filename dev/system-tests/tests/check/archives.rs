//! `linkage check` on static libraries that C links, and on other targets.

use std::fs;
use std::process::Command;

use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{
    Artifact, Build, CBuild, Finished, Linker, Package, Profile, Run, linkage_tool,
};

use crate::support::{assert_clean, check, findings};

const FRAMEWORK: &str = r#"
    #![no_std]
    #[repr(C)] pub struct Command(pub &'static u8, pub extern "C" fn());
    #[linkage::set] pub static NAMES: linkage::Set<&'static str>;
    #[linkage::set] pub static HOOKS: linkage::Set<fn()>;
    #[linkage::set] pub static STAGES: linkage::OrderedSet<u8>;
    #[linkage::set(unsafe, section = "shell_cmds")] pub static SHELL: linkage::Set<Command>;
"#;

fn framework() -> Package {
    Package::lib("framework", FRAMEWORK)
}

/// Plugins with names of one length have entries that differ only in where their pointers lead.
fn plugin(name: &str) -> Package {
    let source = format!(
        r#"
        #![no_std]
        linkage::submit!(framework::NAMES, "{name}");
        linkage::submit!(framework::STAGES, 1);
        linkage::submit!(framework::SHELL, framework::Command(&b"{name}\0"[0], {name}));
        #[linkage::entry(framework::HOOKS)] fn hook() {{}}
        #[linkage::init(unsafe)] fn start() {{}}
        #[unsafe(no_mangle)] extern "C" fn {name}() {{}}
        "#
    );
    Package::lib(name, &source).dependency(&framework())
}

fn bundle(profile: Profile) -> Artifact {
    let defaults = r#"
        #[linkage::linkage(weak)] pub fn answer() -> u8 { 0 }
        #[inline(never)] pub fn ask() -> u8 { answer() }
    "#;
    let defaults = Package::lib("defaults", defaults);
    let tuning = Package::lib(
        "tuning",
        "#[linkage::overrides(defaults::answer)] fn one() -> u8 { 1 }",
    )
    .dependency(&defaults);
    let source = r#"
        use {alpha as _, gamma as _, tuning as _};
        use framework::*;
        #[unsafe(no_mangle)]
        extern "C" fn report() {
            println!("{:?} {} {} {} {}", &NAMES[..], HOOKS.len(), STAGES.len(), SHELL.len(), defaults::ask())
        }
    "#;
    let dependencies = [
        framework(),
        plugin("alpha"),
        plugin("gamma"),
        defaults,
        tuning,
    ];
    let bundle = dependencies
        .iter()
        .fold(Package::staticlib("bundle", source), Package::dependency);
    Build::new(&bundle).profile(profile).build()
}

/// Refers to `alpha` but not to `gamma`, and has a command of its own, which must not pass for `gamma`'s.
fn c_program() -> CBuild {
    CBuild::new(
        r#"
        void report(void), alpha(void);
        static const struct { const char *name; void (*run)(void); } command
            __attribute__((used, retain, section("shell_cmds"), aligned(sizeof(void *)))) = { "local", alpha };
        int main(void) { alpha(); report(); return 0; }
        "#,
    )
}

fn link(build: CBuild) -> Artifact {
    build.arg("-lpthread").arg("-ldl").arg("-lm").program()
}

const LOST_WITH_SYMBOLS: &str = "\
missing from `gamma`
1 entry of framework::HOOKS
1 entry of framework::NAMES
1 entry of framework::SHELL
1 entry of framework::STAGES
init function gamma::start
missing from `tuning`
override tuning::one";

const LOST_WHEN_STRIPPED: &str = "\
missing from `alpha` or `gamma`
1 entry of framework::HOOKS
missing from `gamma`
1 entry of framework::NAMES
1 entry of framework::SHELL
1 entry of framework::STAGES
init function gamma::start
missing from `tuning`
override tuning::one";

#[test]
fn it_names_the_crates_that_a_c_linker_left_out_and_its_advice_works() {
    let archive = bundle(Profile::Release);
    for linker in Linker::ALL {
        // Debian keeps `ld.lld` off the path.
        let main = c_program()
            .arg("-B/usr/lib/llvm-19/bin")
            .arg(linker.driver_flag())
            .arg("-Wl,--gc-sections");
        let program = link(main.clone().arg(archive.path()));
        assert_eq!(program.run(), "[\"alpha\"] 1 1 2 0\n", "{linker:?}");
        assert_eq!(
            findings(&check(&program, &[&archive])),
            LOST_WITH_SYMBOLS,
            "{linker:?}"
        );
        let finished = check(
            &link(main.clone().arg(archive.path()).arg("-s")),
            &[&archive],
        );
        assert_eq!(findings(&finished), LOST_WHEN_STRIPPED, "{linker:?}");

        let advice = finished.stdout.rsplit('`').nth(1).unwrap();
        let whole = advice.split(' ').fold(main, CBuild::arg);
        let program = link(whole.clone());
        assert!(program.run().ends_with(" 2 2 3 1\n"), "{linker:?}");
        assert_clean(&check(&program, &[&archive]));
        assert_clean(&check(&link(whole.arg("-s")), &[&archive]));
    }
}

#[test]
fn an_archive_built_with_lto_is_one_member_and_so_complete() {
    let archive = bundle(Profile::FatLto);
    let program = link(c_program().arg(archive.path()).arg("-s"));
    assert!(program.run().ends_with(" 2 2 3 1\n"));
    assert_clean(&check(&program, &[&archive]));
}

#[test]
fn entries_are_found_in_a_program_that_lacks_their_set_s_descriptor() {
    let archive = bundle(Profile::Release);
    let program = link(
        CBuild::new("void alpha(void); int main(void) { alpha(); return 0; }").arg(archive.path()),
    );
    assert_eq!(findings(&check(&program, &[&archive])), LOST_WITH_SYMBOLS);
}

#[test]
fn a_damaged_archive_never_panics() {
    let archive = bundle(Profile::Release);
    let program = link(c_program().arg(archive.path()).arg("-s"));
    let members = Command::new("ar")
        .arg("t")
        .arg(archive.path())
        .succeed()
        .stdout;
    let theirs = members.lines().filter(|name| {
        !["framework-", "alpha-", "tuning-"]
            .iter()
            .any(|ours| name.starts_with(ours))
    });
    Command::new("ar")
        .arg("d")
        .arg(archive.path())
        .args(theirs)
        .succeed();
    let sound = fs::read(archive.path()).unwrap();

    let mut seed = 1_u64;
    let mut next = || {
        seed = seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (seed >> 33) as usize
    };
    let mut seen = [0; 3];
    for round in 0..300 {
        let mut bytes = sound.clone();
        for _ in 0..=round % 32 {
            bytes[next() % sound.len()] = [0, 1, 0x7f, 0xff][next() % 4];
        }
        fs::write(archive.path(), bytes).unwrap();
        let finished = check(&program, &[&archive]);
        let status = finished.status.code().filter(|code| (0..=2).contains(code));
        seen[status.unwrap_or_else(|| panic!("round {round}: {finished}")) as usize] += 1;
    }
    assert!(seen[1] > 0 && seen[2] > 0, "{seen:?}");
}

#[test]
fn c_entries_that_a_loaded_crate_bundles_can_be_lost_too() {
    let source = r#"static const struct { const char *name; void *run; } command
        __attribute__((used, retain, section("shell_cmds"), aligned(sizeof(void *)))) = { "native", "" };"#;
    let object = CBuild::new(source).object();
    Command::new("ar")
        .current_dir(object.folder())
        .args(["rcs", "libnative.a", "fixture.o"])
        .succeed();
    let check = |modifiers: &str| {
        let native = format!(
            "#[link(name = \"native\", kind = \"static\", modifiers = \"{modifiers}\")] unsafe extern \"C\" {{}}"
        );
        let script = format!(
            "fn main() {{ println!(\"cargo::rustc-link-search={}\") }}",
            object.folder().display()
        );
        let app = Package::bin(
            "app",
            "use bindings as _; fn main() { println!(\"{}\", framework::SHELL.len()) }",
        )
        .dependency(&framework())
        .dependency(&Package::lib("bindings", &native).file("build.rs", &script));
        Build::new(&app).through(linkage_tool(), &["check", "--"])
    };

    let finished = check("-whole-archive");
    assert_eq!(
        findings(&finished),
        "missing from `bindings` (bindings@0.1.0)\n1 entry of framework::SHELL"
    );
    assert!(finished.stdout.contains("+whole-archive"), "{finished}");
    assert_clean(&check("+whole-archive"));
}

#[test]
fn what_a_rust_dylib_holds_is_not_missing_from_its_user() {
    let core = Package::dylib("shared", "use alpha as _;").dependency(&plugin("alpha"));
    let app = Package::bin("app", "use shared as _; fn main() {}")
        .dependency(&core)
        .dependency(&plugin("alpha"));
    let finished = Build::new(&app)
        .rustflag("-Cprefer-dynamic")
        .through(linkage_tool(), &["check", "--"]);
    assert_clean(&finished);
    assert_eq!(finished.stdout.lines().count(), 2, "{finished}");
}

/// One crate is named and one is not, so both the finding and the comparison with the file are tried.
fn check_for(target: Target) -> Finished {
    let defaults = Package::lib(
        "defaults",
        "#![no_std] #[linkage::linkage(weak)] pub fn answer() -> u8 { 0 }",
    );
    let tuning = "#![no_std] #[linkage::overrides(defaults::answer)] fn one() -> u8 { 1 }";
    let tuning = Package::lib("tuning", tuning).dependency(&defaults);
    let source = "use {alpha as _, defaults as _}; shell::entry!(run); fn run() {}";
    let dependencies = [plugin("alpha"), plugin("gamma"), defaults, tuning];
    let app = dependencies
        .iter()
        .fold(conformance::on_shell("app", source), Package::dependency);
    let build = target
        .configure(Build::new(&app))
        .rustflag("-Clto=thin")
        .rustflag("-Cembed-bitcode=yes");
    build.stripped().through(linkage_tool(), &["check", "--"])
}

#[test]
fn it_reads_the_object_files_of_every_format() {
    use Target::*;
    let expected = LOST_WITH_SYMBOLS
        .replace("`gamma`", "`gamma` (gamma@0.1.0)")
        .replace("`tuning`", "`tuning` (tuning@0.1.0)");
    for target in [
        PowerPcLinux,
        CortexM3,
        RiscV,
        WindowsGnu,
        WindowsMsvc,
        Aarch64MacOs,
        X86_64MacOs,
    ] {
        assert_eq!(findings(&check_for(target)), expected, "{target:?}");
    }
}

#[test]
fn sets_that_are_gathered_at_run_time_are_an_error_and_never_clean() {
    let finished = check_for(Target::NativePortable);
    assert_eq!(finished.status.code(), Some(2), "{finished}");
    assert!(finished.stderr.contains("portable back end"), "{finished}");

    let module = Package::cdylib("module", "#[linkage::init(unsafe)] fn start() {}");
    let finished = Target::Wasm
        .configure(Build::new(&module))
        .through(linkage_tool(), &["check", "--"]);
    assert_eq!(finished.status.code(), Some(2), "{finished}");
    assert!(finished.stderr.contains("WebAssembly"), "{finished}");
}

/// Nothing refers to `stamp`, so a linker leaves it in the archive.
fn stamped_library() -> Package {
    let items = r#"
        #![no_std]
        #[linkage::linkage(used)] static VERSION: [u8; 12] = *b"version 1.42";
        #[linkage::linkage(used, align = 64)] static ALIGNED: [u8; 12] = *b"aligned 1.42";
        #[linkage::linkage(used)] fn for_the_debugger() {}
        #[used] static PLAIN: (&str, u64) = ("plain", 0x1234_5678_9abc_def0);
    "#;
    let source = "#![no_std] use stamp as _; #[unsafe(no_mangle)] extern \"C\" fn run() { local() }
        #[inline(never)] fn local() { core::hint::black_box(()) }
        #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }";
    Package::staticlib("stamped", source).dependency(&Package::lib("stamp", items))
}

const STAMPS: &str = "missing from `stamp`
`used` item stamp::ALIGNED
`used` item stamp::PLAIN
`used` item stamp::VERSION";

#[test]
fn a_used_item_that_stays_in_the_archive_is_a_finding() {
    let build = Build::new(&stamped_library())
        .profile(Profile::Release)
        .rustflag("-Cpanic=abort");
    let archive = build.build();
    let main =
        CBuild::new("void run(void); void rust_eh_personality(void) {} int main(void) { run(); }")
            .arg("-Wl,--gc-sections");
    let program = main.clone().arg(archive.path()).program();
    assert!(!program.binary().contains(b"version 1.42"));
    assert_eq!(
        findings(&check(&program, &[&archive])),
        format!("{STAMPS}\n`used` item stamp::for_the_debugger")
    );
    let stripped = main.clone().arg(archive.path()).arg("-s").program();
    assert_eq!(findings(&check(&stripped, &[&archive])), STAMPS);

    let whole = main
        .arg("-Wl,--whole-archive")
        .arg(archive.path())
        .arg("-Wl,--no-whole-archive");
    assert_clean(&check(&whole.program(), &[&archive]));
    assert_clean(&check(&whole.arg("-s").program(), &[&archive]));

    let archive = Target::Aarch64MacOs.configure(build).build();
    let link = |option: &str| {
        let library = Artifact::named("stamped.dylib");
        let options = "-dylib -arch arm64 -platform_version macos 14 14 -undefined dynamic_lookup -dead_strip -u _run";
        let mut linker = Command::new("ld64.lld-19");
        linker
            .args(options.split(' '))
            .arg("-o")
            .arg(library.path())
            .args(option.split_terminator(' '))
            .arg(archive.path())
            .succeed();
        check(&library, &[&archive])
    };
    assert_eq!(
        findings(&link("")),
        format!("{STAMPS}\n`used` item stamp::for_the_debugger")
    );
    assert_clean(&link("-force_load"));
}

#[test]
fn the_advice_for_two_rust_libraries_works() {
    let library = |name: &str, own: &str| {
        let source = format!(
            r#"use {{{own} as _, common as _}};
            #[unsafe(no_mangle)] extern "C" fn {name}() {{ println!("{{}}", framework::NAMES.len()) }}"#
        );
        Package::staticlib(name, &source)
            .dependency(&framework())
            .dependency(&plugin(own))
            .dependency(&plugin("common"))
    };
    // One workspace, so that both have the same build of the crates that they share.
    let [one, two] = [("one", "alpha"), ("two", "gamma")]
        .map(|(name, own)| library(name, own).folder(&format!("pair-0.1.0/{name}")));
    let root = Package::lib("pair", "")
        .dev_dependency(&one)
        .dev_dependency(&two);
    let scratch = Artifact::named("pair");
    let folder = root.write_workspace(scratch.folder());
    let target = linkage_testkit::repository().join("target/fixtures/pair");
    Command::new("cargo")
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", &target)
        .args(["build", "-p=one", "-p=two"])
        .succeed();
    let [one, two] = ["libone.a", "libtwo.a"].map(|name| {
        let copy = Artifact::named(name);
        fs::copy(target.join("debug").join(name), copy.path()).unwrap();
        copy
    });

    for linker in Linker::ALL {
        let main = CBuild::new("void one(void), two(void); int main(void) { one(); two(); }")
            .arg("-B/usr/lib/llvm-19/bin")
            .arg(linker.driver_flag());
        let with = |options: Vec<&str>| {
            link(
                options
                    .into_iter()
                    .fold(main.clone(), CBuild::arg)
                    .arg(one.path())
                    .arg(two.path()),
            )
        };
        let program = with(Vec::new());
        assert_eq!(program.run(), "0\n0\n", "{linker:?}");
        let finished = check(&program, &[&one, &two]);
        assert_eq!(
            findings(&finished).matches("missing from").count(),
            3,
            "{finished}"
        );
        assert!(!finished.stdout.contains("whole-archive"), "{finished}");

        let fixes = finished
            .stdout
            .lines()
            .filter(|line| line.contains("fix: "));
        let program = with(
            fixes
                .flat_map(|line| line.split('`').nth(1).unwrap().split(' '))
                .collect(),
        );
        assert_eq!(program.run(), "3\n3\n", "{linker:?}");
        assert_clean(&check(&program, &[&one, &two]));
    }
}
