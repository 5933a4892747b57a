//! What goes wrong with llvm-ifs's stubs goes right with ours.
//!
//! Each case also runs against llvm-ifs's stub, to show that it can fail.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use linkage_testkit::{Artifact, Linker, Run};

use crate::support::{
    AARCH64, Client, Link, Machine, fixture, linkage_stub, llvm_ifs, option, stub_by, stubs_of,
};

const HOST: Machine = Machine::Host;

#[derive(Clone, Debug, PartialEq)]
enum Outcome {
    Refused,
    Exited(i32),
    Crashed,
}

const SUCCESS: Outcome = Outcome::Exited(0);

/// The demo library, and its stubs.
struct Demo {
    real: Artifact,
    ours: [Artifact; 2],
    llvm: Artifact,
}

impl Demo {
    fn new() -> Self {
        let real = HOST.demo_library();
        // llvm-ifs refuses the library itself, as the versions of `table` differ in size.
        let text = Artifact::named("demo.ifs");
        linkage_stub()
            .arg(real.path())
            .args(["--llvm-compatible", &option("output-ifs", text.path())])
            .succeed();
        Self {
            ours: stubs_of(real.path()),
            llvm: stub_by(llvm_ifs(), text.path()),
            real,
        }
    }

    fn outcomes(&self, client: &Client, libraries: &[&Path]) -> Vec<Outcome> {
        let outcome = |link| match client.try_link(link, libraries) {
            Err(_) => Outcome::Refused,
            Ok((program, _)) => {
                let status = HOST.run(&program, &self.real).status;
                status.signal().map_or_else(
                    || Outcome::Exited(status.code().unwrap()),
                    |_| Outcome::Crashed,
                )
            }
        };
        Link::all().map(outcome).collect()
    }
}

/// Checks that a program fares with our stubs as with the real library, and otherwise with llvm-ifs's.
#[track_caller]
fn outcomes_of(source: &str) -> Vec<Outcome> {
    let (demo, client) = (Demo::new(), HOST.compile("client.c", source));
    let real = demo.outcomes(&client, &[demo.real.path()]);
    // Equal bytes link alike, and `clients` links through text as well.
    assert!(fs::read(demo.ours[0].path()).unwrap() == fs::read(demo.ours[1].path()).unwrap());
    assert_eq!(demo.outcomes(&client, &[demo.ours[0].path()]), real);
    assert_ne!(demo.outcomes(&client, &[demo.llvm.path()]), real);
    real
}

#[track_caller]
fn assert_always(outcome: Outcome, source: &str) {
    assert_eq!(outcomes_of(source), vec![outcome; 8]);
}

#[test]
fn a_program_gets_the_default_version() {
    assert_always(
        SUCCESS,
        "int pick(void); int main(void) { return pick() != 2; }",
    );
}

#[test]
fn a_program_can_ask_for_an_older_version() {
    assert_always(
        SUCCESS,
        r#"int old(void); __asm__(".symver old, pick@DEMO_1"); int main(void) { return old() != 1; }"#,
    );
}

#[test]
fn a_retired_symbol_does_not_link() {
    assert_always(
        Outcome::Refused,
        "int retired(void); int main(void) { return retired(); }",
    );
}

#[test]
fn versions_may_differ_in_size() {
    assert_always(
        SUCCESS,
        "extern int table[4]; int main(void) { return table[3] != 40; }",
    );
    for library in ["libc.so.6", "libm.so.6"].map(|name| HOST.system_file(name)) {
        llvm_ifs().arg(&library).arg("--output-ifs=-").fail();
        linkage_stub().arg(&library).arg("--output-ifs=-").succeed();
    }
}

#[test]
fn variables_and_functions_stay_distinct() {
    let source = "extern int first, second; int read_guarded(void);
        int main(void) { return !(first == 1 && second == 2 && read_guarded() == 8); }";
    assert_always(SUCCESS, source);
}

#[test]
fn true_aliases_stay_together() {
    let source =
        "extern int counter; void count(void); int main(void) { count(); return counter != 1; }";
    assert_always(SUCCESS, source);
}

#[test]
fn copied_variables_are_writable() {
    assert_always(
        SUCCESS,
        "extern int first, large[]; int main(void) { first = large[999] = 5; }",
    );
}

#[test]
fn copied_constants_are_not() {
    assert_always(
        Outcome::Crashed,
        "extern int constant[]; int main(void) { constant[0] = 1; }",
    );
}

#[test]
fn alignment_is_kept() {
    let source = "extern char aligned[]; extern int first; char before = 1, *volatile address;
        int main(void) { address = aligned; return first != 1 || (unsigned long)address % 128; }";
    assert_always(SUCCESS, source);
}

#[test]
fn a_tentative_definition_meets_the_library_s_value() {
    let (demo, client) = (
        Demo::new(),
        HOST.compile("client.c", "int second; int main(void) { return second; }"),
    );
    let real = demo.outcomes(&client, &[demo.real.path()]);
    assert!(real.contains(&Outcome::Exited(2)), "{real:?}");
    assert_eq!(demo.outcomes(&client, &[demo.ours[0].path()]), real);
}

#[test]
fn unique_symbols_are_kept() {
    assert_always(
        SUCCESS,
        "extern int unique; int main(void) { return unique != 9; }",
    );
}

#[test]
fn a_protected_variable_is_not_copied() {
    let source = "extern int guarded; int read_guarded(void);
        int main(void) { guarded = 1; return read_guarded() != 1; }";
    assert!(outcomes_of(source).contains(&Outcome::Refused));
}

#[test]
fn an_indirect_function_has_an_address() {
    let source = "int dispatched(void); int (*volatile pointer)(void);
        int main(void) { pointer = dispatched; return pointer() != 11; }";
    let (demo, client) = (Demo::new(), HOST.compile("client.c", source));
    for stub in &demo.ours {
        assert_eq!(demo.outcomes(&client, &[stub.path()]), [SUCCESS; 8]);
    }

    // llvm-ifs cannot read its own text of such a library, and we can.
    let library = Artifact::named("libindirect.so");
    let source = library.folder().join("indirect.c");
    fs::write(&source, r#"static void *pick(void) { return 0; } int dispatched(void) __attribute__((ifunc("pick")));"#).unwrap();
    HOST.gcc()
        .args(["-shared", "-fPIC", "-Wl,-soname,libdemo.so.1", "-o"])
        .args([library.path(), &source])
        .succeed();
    let text = library.folder().join("indirect.ifs");
    llvm_ifs()
        .arg(library.path())
        .arg(option("output-ifs", &text))
        .succeed();
    llvm_ifs().arg(&text).arg("--output-ifs=-").fail();
    assert_eq!(
        demo.outcomes(&client, &[stub_by(linkage_stub(), &text).path()]),
        [SUCCESS; 8]
    );
    assert_ne!(
        demo.outcomes(&client, &[stub_by(llvm_ifs(), library.path()).path()]),
        [SUCCESS; 8]
    );
}

#[test]
fn a_library_may_refer_to_a_retired_version() {
    let demo = Demo::new();
    let (source, user) = (
        demo.real.folder().join("user.c"),
        demo.real.folder().join("libuser.so"),
    );
    fs::write(
        &source,
        r#"int old(void); __asm__(".symver old, retired@DEMO_2"); int use(void) { return old(); }"#,
    )
    .unwrap();
    HOST.gcc()
        .args(["-shared", "-fPIC", "-Wl,-soname,libuser.so", "-o"])
        .args([&user, &source, demo.real.path()])
        .succeed();

    let client = HOST.compile(
        "client.c",
        "int use(void); int main(void) { return use() != 3; }",
    );
    let with = |stub: &Artifact| demo.outcomes(&client, &[stub.path(), demo.ours[0].path()]);
    assert_eq!(with(&stubs_of(&user)[1]), [SUCCESS; 8]);
    assert_ne!(with(&stub_by(llvm_ifs(), &user)), [SUCCESS; 8]);
}

#[test]
fn a_stub_without_sizes_comes_with_a_warning_and_serves_for_functions() {
    let (demo, stub) = (Demo::new(), Artifact::named("stub.so"));
    let finished = linkage_stub()
        .arg(demo.real.path())
        .args(["--strip-size", &option("output-elf", stub.path())])
        .succeed();
    assert!(finished.stderr.contains("have no size"), "{finished}");
    let client = HOST.compile(
        "client.c",
        "int pick(void); int main(void) { return pick() != 2; }",
    );
    assert_eq!(demo.outcomes(&client, &[stub.path()]), [SUCCESS; 8]);
}

#[test]
fn gnu_linkers_print_a_symbol_s_warning() {
    let text = Artifact::named("demo.ifs");
    let stored = fs::read_to_string(fixture("libdemo.ifs")).unwrap();
    fs::write(
        text.path(),
        stored.replace("Name: greet,", "Name: greet, Warning: going away,"),
    )
    .unwrap();
    let stub = stub_by(linkage_stub(), text.path());
    let client = HOST.compile("client.c", "void greet(void); int main(void) { greet(); }");
    for linker in [Linker::Bfd, Linker::Gold] {
        let (_, printed) = client
            .try_link(Link { linker, pie: true }, [stub.path()])
            .unwrap();
        assert!(
            printed.contains("warning: going away"),
            "{linker:?}: {printed}"
        );
    }
}

#[test]
fn a_variant_calling_convention_reaches_the_program() {
    let declaration = "__attribute__((aarch64_vector_pcs)) void vector(void)";
    let library = Artifact::named("libvector.so");
    let source = library.folder().join("vector.c");
    fs::write(&source, format!("{declaration} {{}}")).unwrap();
    AARCH64
        .gcc()
        .args(["-shared", "-fPIC", "-o"])
        .args([library.path(), &source])
        .succeed();

    // With a plain declaration, only the library can tell the linker.
    let client = AARCH64.compile(
        "client.c",
        "void vector(void); int main(void) { vector(); }",
    );
    let is_marked = |library: &Artifact| {
        let program = client.link(
            Link {
                linker: Linker::Bfd,
                pie: true,
            },
            [library.path()],
        );
        Command::new("readelf")
            .arg("-d")
            .arg(program.path())
            .succeed()
            .stdout
            .contains("AARCH64_VARIANT_PCS")
    };
    assert!(is_marked(&library) && stubs_of(library.path()).iter().all(is_marked));
    assert!(!is_marked(&stub_by(llvm_ifs(), library.path())));
}

#[test]
fn the_machine_and_its_abi_flags_are_kept() {
    let header = |file: &Path| {
        let listing = Command::new("readelf").arg("-h").arg(file).succeed().stdout;
        let is_wanted = |line: &&str| {
            ["Class:", "Data:", "Machine:", "Flags:"]
                .iter()
                .any(|it| line.contains(it))
        };
        listing
            .lines()
            .filter(is_wanted)
            .collect::<Vec<_>>()
            .join("\n")
    };
    for (triple, assembler_options, directive) in [
        (
            "armv7-linux-gnueabihf",
            &[][..],
            ".eabi_attribute Tag_ABI_VFP_args, 1",
        ),
        (
            "riscv64-linux-gnu",
            &["-mattr=+c,+d", "-target-abi=lp64d"],
            "",
        ),
        (
            "mips-linux-gnu",
            &["-mcpu=mips32r2", "-position-independent"],
            ".abicalls",
        ),
        (
            "mips64el-linux-gnuabi64",
            &["-mcpu=mips64r2", "-position-independent"],
            ".abicalls",
        ),
        ("powerpc64le-linux-gnu", &[], ".abiversion 2"),
        (
            "loongarch64-linux-gnu",
            &["-mattr=+d", "-target-abi=lp64d"],
            "",
        ),
    ] {
        let library = Artifact::named("library.so");
        let path = |name| library.folder().join(name);
        fs::write(path("f.s"), format!("{directive}\n.globl f\nf: nop\n")).unwrap();
        fs::write(
            path("f.ifs"),
            "--- !ifs-v1\nIfsVersion: 3.0\nSymbols: [{ Name: f, Type: Func }]\n",
        )
        .unwrap();
        let mut assembler = Command::new("llvm-mc-19");
        assembler
            .args(["-filetype=obj", "-triple", triple, "f.s", "-o", "f.o"])
            .args(assembler_options);
        assembler.current_dir(library.folder()).succeed();
        Command::new("ld.lld-19")
            .args(["-shared", "f.o", "-o", "library.so"])
            .current_dir(library.folder())
            .succeed();

        let real = header(library.path());
        for stub in stubs_of(library.path()) {
            assert_eq!(header(stub.path()), real, "{triple}");
        }
        assert_ne!(
            header(stub_by(llvm_ifs(), library.path()).path()),
            real,
            "{triple}"
        );
        let mut from_triple = linkage_stub();
        from_triple.args(["--target", triple]);
        assert_eq!(
            header(stub_by(from_triple, &path("f.ifs")).path()),
            real,
            "{triple}"
        );
    }
}

#[test]
fn inputs_that_crash_llvm_ifs_get_an_error() {
    let (libz, libm) = (HOST.system_file("libz.so"), HOST.system_file("libm.so.6"));
    let (empty, object) = (Artifact::named("empty"), HOST.system_file("crti.o"));
    fs::write(empty.path(), "").unwrap();
    for (arguments, message) in [
        (&[empty.path()][..], "empty"),
        (&[&object], "relocatable object"),
        (&[&libz, &libm], "SoName is `libz.so.1`"),
        (
            &[&libz, Path::new("--input-format=IFS")],
            "this is an ELF file",
        ),
    ] {
        let finished = linkage_stub()
            .args(arguments)
            .arg("--output-ifs=-")
            .finish();
        assert!(
            finished.status.code() == Some(2) && finished.stderr.contains(message),
            "{finished}"
        );
    }
}
