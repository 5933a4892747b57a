//! A linker that folds equal sections takes neither an entry's identity nor a function's alignment.

use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Build, Linker, Package, Profile};

#[test]
fn equal_entries_stay_distinct_under_lld_link() {
    let source = r#"
        #[linkage::set] static PORTS: linkage::Map<&'static str, u64>;
        #[linkage::entry(PORTS, key = "a")] static A: u64 = 7;
        #[linkage::entry(PORTS, key = "b")] static B: u64 = 7;
        linkage::submit!(PORTS, 7, key = "c");
        linkage::submit!(PORTS, 7, key = "d");
        shell::entry!(main);
        fn main() {
            for port in PORTS.values() {
                shell::println!("{:?}", PORTS.index_of(port));
            }
        }"#;
    // With address tables, lld-link folds data as Microsoft's linker always does.
    let program = Target::WindowsMsvc
        .configure(Build::new(&conformance::on_shell("folded", source)))
        .rustflag("-Cllvm-args=--addrsig")
        .link_arg("/opt:icf")
        .profile(Profile::Release)
        .build();
    assert_eq!(
        Target::WindowsMsvc.run(&program),
        "Some(0)\nSome(1)\nSome(2)\nSome(3)\n"
    );
}

#[test]
fn equal_functions_keep_their_alignments() {
    let source = r#"
        #[inline(never)] fn plain(number: u32) -> u32 { number * 7 + 1 }
        #[linkage::linkage(align = 32)] fn small(number: u32) -> u32 { number * 7 + 1 }
        #[linkage::linkage(align = 4096)] fn large(number: u32) -> u32 { number * 7 + 1 }
        #[linkage::linkage(align = 1024)] fn medium(number: u32) -> u32 { number * 7 + 1 }
        fn main() {
            let functions: [(fn(u32) -> u32, usize); 4] = [(plain, 1), (small, 32), (large, 4096), (medium, 1024)];
            for (function, align) in std::hint::black_box(functions) {
                print!("{}:{} ", function as usize % align, function(1));
            }
        }"#;
    for linker in [Linker::Mold, Linker::Lld, Linker::Gold] {
        let build = Build::new(&Package::bin("folded", source))
            .linker(linker)
            .link_arg("-Wl,--icf=all");
        assert_eq!(
            build.profile(Profile::Release).build().run(),
            "0:8 0:8 0:8 0:8 ",
            "{linker:?}"
        );
    }
}
