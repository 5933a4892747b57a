//! Registries that are named by a type: across Rust `dylib`s, and in the place of inventory.

use std::fs;
use std::path::Path;
use std::process::Command;

use linkage_testkit::targets::run_with_windows_dylibs;
use linkage_testkit::{Build, Linker, Package, Profile, Run, repository};
use serde_json::Value;

const TYPES: &str = r#"
    pub struct Flag(pub &'static str);
    pub struct Port(pub u8);
    linkage::collect!(Flag);
    linkage::collect!(Port, key = u16);
    linkage::submit!(Flag("types"), order = 2);
    linkage::submit!(Port(2), key = 22);
    pub fn report() -> String {
        let flags = Vec::from_iter(linkage::iter::<Flag>().map(|flag| flag.0)).join(" ");
        let ports = [1, 22, 80, 81].map(|key| linkage::get::<Port>(key).map_or(0, |port| port.0));
        format!("{flags} {ports:?}")
    }
"#;

/// A program over two `dylib`s. Each of the three has entries, and two crates of the program have.
fn program() -> Package {
    let types = Package::dylib("collecting", TYPES);
    let middle = r#"
        linkage::submit!(collecting::Flag("middle"), order = 3);
        linkage::submit!(collecting::Port(3), key = 80);
        pub struct Own;
        linkage::collect!(Own);"#;
    let library = r#"linkage::submit!(collecting::Flag("library"), order = 4);"#;
    let main = r#"
        linkage::link_dependencies!();
        linkage::submit!(collecting::Flag("program"), order = 1);
        linkage::submit!(collecting::Port(1), key = 1);
        linkage::submit!(submitting::Own);
        fn main() { print!("{} {}", collecting::report(), linkage::iter::<submitting::Own>().count()) }"#;
    Package::bin("gathering", main)
        .dependency(&types)
        .dependency(&Package::dylib("submitting", middle).dependency(&types))
        .dependency(&Package::lib("library", library).dependency(&types))
}

const COMPLETE: &str = "program types middle library [1, 2, 3, 0] 1";

#[test]
fn a_registry_is_complete_and_in_order_across_dylibs() {
    let build = Build::new(&program()).rustflag("-Cprefer-dynamic");
    let by_linker = Linker::ALL.map(|linker| build.clone().linker(linker));
    for build in by_linker
        .into_iter()
        .chain([build.profile(Profile::Release)])
    {
        assert_eq!(build.cargo("run", &[]).stdout, COMPLETE, "{build:?}");
    }
}

#[test]
fn and_across_windows_dlls() {
    let printed = run_with_windows_dylibs(&program(), &["collecting", "submitting"]);
    assert_eq!(printed, COMPLETE);
}

#[test]
fn a_library_adds_its_entries_when_it_is_loaded_and_they_outlive_dlclose() {
    let types = Package::dylib("collecting", TYPES);
    let plugin = r#"linkage::submit!(collecting::Flag("plugin"));"#;
    let main = r#"
        use std::ffi::{c_char, c_int, c_void};
        unsafe extern "C" {
            fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
            fn dlclose(library: *mut c_void) -> c_int;
            fn dlerror() -> *const c_char;
        }
        linkage::submit!(collecting::Port(1), key = 1);
        fn main() {
            assert!(unsafe { dlerror() }.is_null());
            println!("{}", collecting::report());
            let library = unsafe { dlopen(c"liblate_comer.so".as_ptr(), 2) };
            let first = linkage::iter::<collecting::Flag>().next().unwrap();
            assert_eq!(unsafe { dlclose(library) }, 0);
            println!("{} in {}", first.0, collecting::report());
        }"#;
    // The host never names the plugin, so it is only built.
    let host = Package::bin("loading", main)
        .dependency(&types)
        .dependency(&Package::dylib("late_comer", plugin).dependency(&types));
    let printed = Build::new(&host)
        .rustflag("-Cprefer-dynamic")
        .cargo("run", &[]);
    assert_eq!(
        printed.stdout,
        "types [1, 2, 0, 0]\nplugin in plugin types [1, 2, 0, 0]\n"
    );
}

/// The entries that one of several `owners` has. Their numbers interleave with the others'.
fn scattered(owner: usize, owners: usize) -> String {
    let numbers = (0..60).filter(|number| number * 7 % 11 % owners == owner);
    String::from_iter(numbers.map(|number| {
        format!(
            "linkage::submit!(numbered::Plain({number}), order = {number});
            linkage::submit!(numbered::Keyed({number}), key = {number});"
        )
    }))
}

const NUMBERED: &str = "
    pub struct Plain(pub u8);
    pub struct Keyed(pub u8);
    linkage::collect!(Plain);
    linkage::collect!(Keyed, key = u8);
    /// The count of the pool's used bytes, which follows those bytes.
    #[inline(never)]
    pub fn used() -> *mut usize {
        unsafe extern \"C\" { static mut linkage_pool_of_8_mib: u8; }
        (&raw mut linkage_pool_of_8_mib).wrapping_add(8 << 20).cast()
    }
    /// Gives the numbers, which all ways of reading must agree on, and whether a walk knows its length.
    pub fn read() -> (Vec<u8>, bool) {
        let numbers = Vec::from_iter(linkage::iter::<Plain>().map(|entry| entry.0));
        assert_eq!(numbers, Vec::from_iter(linkage::iter::<Keyed>().map(|entry| entry.0)));
        assert_eq!(numbers, Vec::from_iter((0..=255).filter_map(linkage::get::<Keyed>).map(|entry| entry.0)));
        (numbers, linkage::iter::<Plain>().size_hint().1.is_some())
    }";

#[test]
fn the_entries_of_several_images_are_listed_anew_after_each_that_adds_some() {
    let types = Package::dylib("numbered", NUMBERED);
    let main = scattered(0, 3)
        + r#"
        unsafe extern "C" { fn dlopen(name: *const std::ffi::c_char, flags: i32) -> usize; }
        fn main() {
            let (before, earlier_walk) = (numbered::read(), linkage::iter::<numbered::Plain>());
            for (name, owners) in [(c"libfirst_comer.so", 2), (c"libsecond_comer.so", 3)] {
                assert_ne!(unsafe { dlopen(name.as_ptr(), 2) }, 0);
                let loaded = Vec::from_iter((0..60).filter(|&number| number as usize * 7 % 11 % 3 < owners));
                assert_eq!(numbered::read(), (loaded, true));
            }
            assert_eq!(before, (Vec::from_iter(earlier_walk.map(|entry| entry.0)), true));
            let used = unsafe { *numbered::used() };
            assert_ne!(unsafe { dlopen(c"libbystander.so".as_ptr(), 2) }, 0);
            print!("{} {}", numbered::read().0.len(), unsafe { *numbered::used() } - used);
        }"#;
    let bystander = "use numbered as _; struct Own; linkage::collect!(Own); linkage::submit!(Own);";
    let plugin = |name, owner| Package::dylib(name, &scattered(owner, 3)).dependency(&types);
    let host = Package::bin("relisting", &main)
        .dependency(&types)
        .dependency(&plugin("first_comer", 1))
        .dependency(&plugin("second_comer", 2))
        .dependency(&Package::dylib("bystander", bystander).dependency(&types));
    let build = Build::new(&host).rustflag("-Cprefer-dynamic");
    assert_eq!(build.cargo("run", &[]).stdout, "60 0");
}

#[test]
fn a_registry_is_whole_however_little_room_the_pool_has_left() {
    let main = scattered(0, 1)
        + r#"
        fn main() {
            let room: usize = std::env::args().nth(1).unwrap().parse().unwrap();
            unsafe { *numbered::used() = (8 << 20) - room };
            let (numbers, is_listed) = numbered::read();
            assert!(numbers.into_iter().eq(0..60));
            print!("{is_listed}");
        }"#;
    let package = Package::bin("cramped", &main).dependency(&Package::lib("numbered", NUMBERED));
    let program = Build::new(&package).build();
    for room in (0..8192).step_by(256) {
        let printed = Command::new(program.path()).arg(room.to_string()).succeed();
        // Sixty addresses and their cache take 576 bytes.
        assert_eq!(printed.stdout, (room >= 576).to_string(), "{room}");
    }
}

#[test]
fn threads_that_race_to_the_first_search_build_one_table() {
    let entries = (0..2000).map(|key| format!("linkage::submit!(Entry({key}), key = {key});"));
    let main = String::from_iter(entries)
        + r#"
        struct Entry(u16);
        linkage::collect!(Entry, key = u16);
        fn main() {
            let threads: usize = std::env::args().nth(1).unwrap().parse().unwrap();
            let start = std::sync::Barrier::new(threads);
            let search = || { start.wait(); assert_eq!(linkage::get::<Entry>(7).unwrap().0, 7) };
            std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(search))));
            print!("{}", unsafe { *numbered::used() });
        }"#;
    let package = Package::bin("racing", &main).dependency(&Package::lib("numbered", NUMBERED));
    let program = Build::new(&package).build();
    let used = |threads: &str| -> usize {
        let printed = Command::new(program.path()).arg(threads).succeed();
        printed.stdout.parse().unwrap()
    };
    // Each other thread may list the values in vain.
    let most = used("1") + 3 * (2000 * 8 + 64);
    assert!((0..10).all(|_| used("4") <= most));
}

#[test]
fn only_one_constructor_of_each_crate_runs_before_main() {
    let constructors = |entries| {
        let submissions = "linkage::submit!(Flag);".repeat(entries);
        let source = format!("struct Flag; linkage::collect!(Flag); {submissions} fn main() {{}}");
        let program = Build::new(&Package::bin("flags", &source)).build();
        program.binary().section(".init_array").unwrap().bytes.len()
    };
    assert_eq!(constructors(1), constructors(50));
}

#[test]
fn two_copies_of_linkage_may_sort_their_shared_table_at_once() {
    // A pre-release of this version, so that its sections have the same names.
    let copy = linkage_testkit::library_copy("0.1.0-copy");
    let mut random = fastrand::Rng::with_seed(1);
    let mut source = String::new();
    for library in ["linkage", "copy"] {
        source += &format!(
            "mod of_{library} {{ pub struct Entry(pub i16); {library}::collect!(Entry);\n"
        );
        for order in (0..1500).map(|_| random.i16(..)) {
            source += &format!("{library}::submit!(Entry({order}), order = {order});\n");
        }
        source += &format!(
            "pub fn check() {{ assert_eq!({library}::iter::<Entry>().count(), 1500);
            assert!({library}::iter::<Entry>().is_sorted_by_key(|entry| entry.0)) }} }}"
        );
    }
    source += "fn main() {
        std::thread::spawn(|| { std::thread::sleep(std::time::Duration::from_secs(20)); std::process::abort() });
        let other = std::thread::spawn(of_copy::check);
        of_linkage::check();
        other.join().unwrap()
    }";
    let dependency = format!(
        "copy = {{ package = 'linkage-attr', path = '{}' }}",
        copy.path().display()
    );
    let program = Build::new(&Package::bin("copies", &source).manifest(&dependency)).build();
    for _ in 0..20 {
        assert_eq!(program.run(), "");
    }
}

/// Runs tests of a published crate, with this library in the place of its dependency on inventory.
fn test_with_inventory_replaced(name: &str, version: &str) -> String {
    let fetcher = Package::lib("fetcher", "")
        .without_linkage()
        .manifest(&format!("{name} = '={version}'"));
    let folder = tempfile::tempdir().unwrap();
    let cargo = |folder: &Path| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(folder);
        cargo.env(
            "CARGO_TARGET_DIR",
            repository().join("target/fixtures/inventory-users"),
        );
        cargo
    };
    let metadata = cargo(&fetcher.write_workspace(folder.path()))
        .args(["metadata", "--format-version=1"])
        .succeed();
    let metadata: Value = serde_json::from_str(&metadata.stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages.find(|package| package["name"] == name).unwrap();
    let published = Path::new(package["manifest_path"].as_str().unwrap());

    let copy = folder.path().join(name);
    Command::new("cp")
        .arg("-r")
        .args([published.parent().unwrap(), &copy])
        .succeed();
    let manifest = fs::read_to_string(published).unwrap();
    let (before, after) = manifest.split_once("dependencies.inventory]\n").unwrap();
    let (_version, after) = after.split_once('\n').unwrap();
    let ours = format!(
        "package = 'linkage-attr'\npath = '{}'",
        repository().display()
    );
    let manifest = format!("{before}dependencies.inventory]\n{ours}\n{after}");
    fs::write(copy.join("Cargo.toml"), manifest).unwrap();
    let tree = cargo(&copy).args(["tree", "--depth=1"]).succeed().stdout;
    assert!(
        tree.contains("linkage-attr") && !tree.contains(" inventory v"),
        "{tree}"
    );
    cargo(&copy).arg("test").succeed().stdout
}

#[test]
fn typetags_own_tests_pass() {
    let printed = test_with_inventory_replaced("typetag", "0.2.23");
    assert!(
        printed.contains("test externally_tagged::test_json_deserialize ... ok"),
        "{printed}"
    );
}

#[test]
fn a_patch_moves_a_dependency_off_inventory() {
    let stand_in = Package::lib("inventory", "#![no_std] pub use linkage::*;").version("0.3.99");
    let main = r#"
        #![deny(warnings)]
        #[salsa::input]
        struct Text { body: String }
        #[salsa::tracked]
        fn length(database: &dyn salsa::Database, text: Text) -> usize { text.body(database).len() }
        fn main() {
            let database = salsa::DatabaseImpl::new();
            print!("{}", length(&database, Text::new(&database, "abc".into())));
        }"#;
    let package = Package::bin("patched", main)
        .without_linkage()
        .dependency(&stand_in)
        .manifest("salsa = '=0.29.0'\n[patch.crates-io]\ninventory.path = '../inventory-0.3.99'");
    let program = Build::new(&package).build();
    assert_eq!(program.run(), "3");
    // Only salsa's macros submit anything here.
    let binary = program.binary();
    assert!(
        !binary
            .section("linkage_type_0_1b_data")
            .unwrap()
            .bytes
            .is_empty()
    );
}
