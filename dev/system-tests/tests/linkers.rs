//! The other tests trust that asking for a linker or a kind of link gets it.

use linkage_testkit::object::{Object, ObjectKind};
use linkage_testkit::{Binary, Build, Linker, LinkerRelease, Package, Toolchain};

fn empty_program() -> Build {
    Build::new(&Package::bin("empty", "fn main() {}").without_linkage())
}

/// GNU ld is the only one that does not sign its work.
fn linker_of(binary: &Binary) -> Linker {
    let comment = binary.section(".comment").expect("a .comment section");
    let comment = String::from_utf8_lossy(&comment.bytes);
    if binary.section(".note.gnu.gold-version").is_some() {
        Linker::Gold
    } else if comment.contains("mold") {
        Linker::Mold
    } else if comment.contains("LLD") {
        Linker::Lld
    } else {
        Linker::Bfd
    }
}

#[test]
fn the_chosen_linker_does_the_linking() {
    for linker in Linker::ALL {
        assert_eq!(
            linker_of(&empty_program().linker(linker).build().binary()),
            linker
        );
    }
}

#[test]
fn each_release_of_a_linker_is_the_one_that_the_docs_name() {
    let links = empty_program()
        .link_arg("-Wl,--version")
        .link_with_every_linker();
    for link in links {
        let version = match link.linker {
            LinkerRelease::Debian(Linker::Lld) => "LLD 19.",
            LinkerRelease::Debian(Linker::Bfd) => "GNU ld (GNU Binutils for Debian) 2.40",
            LinkerRelease::Debian(Linker::Gold) => "GNU gold (GNU Binutils for Debian 2.40)",
            LinkerRelease::Debian(Linker::Mold) => "mold 1.10.",
            LinkerRelease::Current(Linker::Lld) => "LLD 22.",
            LinkerRelease::Current(Linker::Bfd) => "GNU ld (GNU Binutils) 2.46",
            LinkerRelease::Current(Linker::Mold) => "mold 2.40.",
            LinkerRelease::Current(Linker::Gold) => unreachable!("there is none"),
        };
        assert!(link.messages.contains(version), "{link:?}");
    }
}

#[test]
fn a_linkers_warning_can_fail_a_test() {
    let warned = empty_program().link_arg("-Wl,-z,nonsense");
    for toolchain in [Toolchain::Editor, Toolchain::Nightly] {
        let build = warned.clone().toolchain(toolchain);
        let error = build.rustflag("-Dlinker-messages").build_error();
        assert!(
            error.contains("error: linker stderr"),
            "{toolchain:?}: {error}"
        );
    }
}

#[test]
fn non_pie_static_and_stripped_builds_are_what_they_say() {
    let ordinary = empty_program().build().binary();
    assert_eq!(ordinary.file().kind(), ObjectKind::Dynamic);
    assert!(ordinary.section(".interp").is_some());
    assert!(ordinary.symbol("main").is_some());

    assert_eq!(
        empty_program().non_pie().build().binary().file().kind(),
        ObjectKind::Executable
    );
    assert!(
        empty_program()
            .static_linked()
            .build()
            .binary()
            .section(".interp")
            .is_none()
    );
    assert!(
        empty_program()
            .stripped()
            .build()
            .binary()
            .symbols()
            .is_empty()
    );
}
