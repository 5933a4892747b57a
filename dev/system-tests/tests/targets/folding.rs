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

/// Microsoft's linker also folds statics whose address is taken, which lld-link never does. It spares writable ones.
#[test]
fn entries_are_where_microsofts_linker_does_not_fold() {
    const VALUE: u64 = 0x1122_3344_5566_7788;
    let source = format!(
        r#"#[linkage::set] static PORTS: linkage::Map<u8, u64>;
        #[linkage::entry(PORTS, key = 1)] static A: u64 = {VALUE};
        linkage::submit!(PORTS, {VALUE}, key = 2);
        shell::entry!(main);
        fn main() {{ shell::println!("{{PORTS:?}}") }}"#
    );
    let program = Target::WindowsMsvc
        .configure(Build::new(&conformance::on_shell("unfolded", &source)))
        .profile(Profile::Release)
        .build();
    let binary = program.binary();
    let data = &binary.section(".data").unwrap().bytes;
    let entries = data.windows(8).filter(|it| **it == VALUE.to_le_bytes());
    assert_eq!(entries.count(), 2);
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
