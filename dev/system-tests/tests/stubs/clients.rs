//! Programs link against nothing but stubs, and then run with the real libraries.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use linkage_testkit::{Artifact, Build, Package, Run};

use crate::support::{AARCH64, Link, Machine, POWERPC, linkage_stub, option, stubs_of};

const C_CLIENT: &str = r#"
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

extern int first, second, counter, table[4], unique, pick(void), dispatched(void);
extern __thread int per_thread;
void count(void);

static void *worker(void *unused) { return (void *)(long)per_thread; }

int main(void) {
    /* The library writes these through their other names. */
    setenv("TZ", "ABC-3", 1);
    tzset();
    lgamma(0.5);
    char **entry = environ;
    while (*entry && strcmp(*entry, "TZ=ABC-3")) entry++;
    fprintf(stdout, "%s %s %ld %d %s\n", *entry, tzname[0], timezone, signgam, program_invocation_short_name);

    char *arguments[] = {"client", "-a", "-b", "value"};
    optind = 2;
    printf("%c ", getopt(4, arguments, "ab:"));
    printf("%s\n", optarg);

    /* The oldest realpath refuses a null buffer, and strlen and floor are indirect functions. */
    size_t (*volatile measure)(const char *) = strlen;
    printf("%s %zu %.0f %.0f ", realpath("/", NULL), measure("four"), floor(2.5), pow(2, 10));
    close(-1);
    printf("%d\n", errno == EBADF);

    pthread_t thread;
    void *in_thread;
    per_thread = 70;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, &in_thread);
    counter = 40, count(), second += 20;
    printf("%d %d %d %d %d %d %d %ld %d\n", first, second, counter, table[3], unique, pick(), dispatched(),
           (long)in_thread, per_thread);
}
"#;

const C_OUTPUT: &str =
    "TZ=ABC-3 ABC -10800 1 client\nb value\n/ 4 2 1024 1\n1 22 41 40 9 2 11 7 70\n";

const CPP_CLIENT: &str = r#"
#include <iostream>
#include <locale>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <vector>
#include <zlib.h>

extern "C" int RUST_TOTAL, rust_add(int);

int main() {
    std::once_flag once;
    std::thread([&] { std::call_once(once, [] { std::cout << "once\n"; }); }).join();
    try {
        std::vector<int>().at(1);
    } catch (const std::logic_error &error) {
        std::cout << (dynamic_cast<const std::out_of_range *>(&error) != nullptr) << '\n';
    }

    // A facet's `id` is a unique symbol.
    struct Comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    std::ostringstream text;
    text.imbue(std::locale(text.getloc(), new Comma));
    text << 1.5;

    Bytef packed[64], unpacked[64] = {};
    uLongf packed_size = sizeof packed, unpacked_size = sizeof unpacked;
    compress(packed, &packed_size, (const Bytef *)text.str().c_str(), 3);
    uncompress(unpacked, &unpacked_size, packed, packed_size);
    std::cout << unpacked << ' ' << crc32_z(0, (const Bytef *)"abc", 3) << '\n';

    RUST_TOTAL += 10;
    std::cout << rust_add(5) << ' ' << RUST_TOTAL << std::endl;
}
"#;

const RUST_LIBRARY: &str = r#"
use std::sync::atomic::{AtomicI32, Ordering};

#[linkage::linkage(unsafe, name = "RUST_TOTAL", align = 64)]
static TOTAL: AtomicI32 = AtomicI32::new(100);

#[linkage::linkage(unsafe, name = "rust_add")]
extern "C" fn add(amount: i32) -> i32 {
    TOTAL.fetch_add(amount, Ordering::Relaxed)
}
"#;

/// What a program asks of the loader: its libraries, its dynamic symbols with versions and sizes, and its copies.
fn imports(program: &Artifact) -> BTreeSet<String> {
    let listing = Command::new("readelf")
        .args(["-W", "--dyn-syms", "-d", "-r"])
        .arg(program.path())
        .succeed();
    let import = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, "(NEEDED)", .., library] => Some(library.to_owned()),
        // Whether GNU ld exports a weak alias that nothing uses depends on the order of the symbol table.
        _ if line.contains(" _environ@") => None,
        // Any of a variable's names may stand for the copy.
        [_, _, kind, ..] if kind.ends_with("_COPY") => Some(kind.to_owned()),
        [_, _, _, kind, binding, "DEFAULT", "UND", name, ..] => {
            Some(format!("{kind} {binding} {name}"))
        }
        [_, _, size, kind, binding, "DEFAULT", _, name, ..] => {
            Some(format!("{kind} {binding} {name} {size}"))
        }
        _ => None,
    };
    listing.stdout.lines().filter_map(import).collect()
}

/// Links `source` every way against `own` and the `system` libraries, then against each kind of stub of them.
fn check(
    machine: Machine,
    (file_name, source): (&str, &str),
    own: &Artifact,
    system: &[&str],
    expected: &str,
) {
    let client = machine.compile(file_name, source);
    let mut real: Vec<PathBuf> = system
        .iter()
        .map(|name| machine.system_file(name))
        .collect();
    real.insert(0, own.path().to_owned());
    let stubs: Vec<_> = real.iter().map(|library| stubs_of(library)).collect();
    let archives = ["libc_nonshared.a", "libgcc.a"].map(|name| machine.system_file(name));

    for link in Link::all() {
        let link_with = |libraries: Vec<&Path>| {
            let inputs = libraries
                .into_iter()
                .chain(archives.iter().map(PathBuf::as_path));
            client.link(link, inputs.chain([Path::new("-nodefaultlibs")]))
        };
        let reference = link_with(real.iter().map(PathBuf::as_path).collect());
        let finished = machine.run(&reference, own);
        assert_eq!(
            finished.stdout, expected,
            "{link:?}, with no stub: {finished}"
        );
        let wanted = imports(&reference);
        assert!(
            wanted.iter().any(|import| import.contains("@GLIBC_")),
            "{wanted:?}"
        );
        for route in 0..2 {
            let program = link_with(stubs.iter().map(|pair| pair[route].path()).collect());
            let finished = machine.run(&program, own);
            assert!(
                finished.status.success() && finished.stdout == expected,
                "{link:?}, route {route}: {finished}"
            );
            let found = imports(&program);
            let differences: Vec<_> = found.symmetric_difference(&wanted).collect();
            assert!(
                differences.is_empty(),
                "{link:?}, route {route}: {differences:?}"
            );
        }
    }
}

fn check_c(machine: Machine, loader: &str) {
    let system = ["libm.so.6", "libc.so.6", loader];
    check(
        machine,
        ("client.c", C_CLIENT),
        &machine.demo_library(),
        &system,
        C_OUTPUT,
    );
}

#[test]
fn c_with_libc_and_libm() {
    check_c(Machine::Host, "ld-linux-x86-64.so.2");
}

#[test]
fn c_on_aarch64() {
    check_c(AARCH64, "ld-linux-aarch64.so.1");
}

#[test]
fn c_on_powerpc() {
    check_c(POWERPC, "ld.so.1");
}

#[test]
fn cpp_with_libstdcxx_libz_and_a_rust_cdylib() {
    let library = Build::new(&Package::cdylib("totals", RUST_LIBRARY))
        .link_arg("-Wl,-soname,libtotals.so")
        .build();
    let system = [
        "libz.so",
        "libstdc++.so.6",
        "libgcc_s.so.1",
        "libm.so.6",
        "libc.so.6",
        "ld-linux-x86-64.so.2",
    ];
    let expected = "once\n1\n1,5 891568578\n110 115\n";
    check(
        Machine::Host,
        ("client.cc", CPP_CLIENT),
        &library,
        &system,
        expected,
    );
}

#[test]
fn a_mach_o_library_links_against_a_tbd_file() {
    let client = Artifact::named("client.dylib");
    let write = |name, text| std::fs::write(client.folder().join(name), text).unwrap();
    write("client.s", ".data\n.quad _count\n");
    write(
        "demo.ifs",
        "--- !ifs-v1\nIfsVersion: 3.0\nSoName: /usr/lib/libdemo.dylib\nSymbols: [{ Name: _count, Type: Func }]\n",
    );
    let run = |mut command: Command, arguments: &str| {
        command
            .current_dir(client.folder())
            .args(arguments.split(' '))
            .succeed()
            .stdout
    };
    let tbd = option("output-tbd", Path::new("demo.tbd"));
    run(
        linkage_stub(),
        &format!("demo.ifs --target=aarch64-apple-darwin {tbd}"),
    );
    run(
        Command::new("llvm-mc-19"),
        "-triple=arm64-apple-macos11 -filetype=obj client.s -o client.o",
    );
    run(
        Command::new("ld64.lld-19"),
        "-dylib -arch arm64 -platform_version macos 11 11 client.o demo.tbd -o client.dylib",
    );
    assert!(run(Command::new("llvm-nm-19"), "-m client.dylib").contains("_count (from libdemo)"));
    assert!(client.binary().contains(b"/usr/lib/libdemo.dylib\0"));
}
