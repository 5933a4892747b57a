//! A stand-in for Apple's SDK that lists its symbols, so that any other undefined symbol fails the link.

use std::fs;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::OnceLock;

use object::{Object, ObjectSymbol};

use super::{Cpu, rustlib};
use crate::{Binary, repository};

/// What linkage, the fixtures and compiled code may need, beyond what the standard library imports.
const MORE_SYMBOLS: [&str; 12] = [
    "dyld_stub_binder",
    "___cxa_atexit",
    "__NSGetMachExecuteHeader",
    "___bzero",
    "_bzero",
    "_dladdr",
    "_dlclose",
    "_dlerror",
    "_dlopen",
    "_getsectiondata",
    "_memset_pattern16",
    "_putchar",
];

/// What to set `SDKROOT` to.
pub(super) fn folder(cpu: Cpu) -> &'static Path {
    static FOLDERS: [OnceLock<PathBuf>; 2] = [const { OnceLock::new() }; 2];
    FOLDERS[cpu as usize].get_or_init(|| {
        let sdk = repository().join(format!("target/fixtures/sdk-{}", cpu.tuple()));
        let (libraries, stub) = (sdk.join("usr/lib"), stub(cpu));
        // Renamed into place, since another process may be linking.
        let draft = libraries.join(process::id().to_string());
        for library in ["libSystem.tbd", "libc.tbd", "libm.tbd", "libiconv.tbd"] {
            fs::create_dir_all(&libraries)
                .and_then(|()| fs::write(&draft, &stub))
                .and_then(|()| fs::rename(&draft, libraries.join(library)))
                .expect("write the SDK");
        }
        sdk
    })
}

fn stub(cpu: Cpu) -> String {
    let mut symbols = imports_of_std(cpu);
    symbols.extend(MORE_SYMBOLS.map(str::to_owned));
    symbols.sort();
    symbols.dedup();
    format!(
        "--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: /usr/lib/libSystem.B.dylib
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: {symbols:?}
...
"
    )
}

fn imports_of_std(cpu: Cpu) -> Vec<String> {
    let folder = rustlib(cpu.tuple()).join("lib");
    let is_std = |name: &str| name.starts_with("libstd-") && name.ends_with(".dylib");
    let std = fs::read_dir(folder)
        .expect("a standard library for macOS")
        .flatten()
        .find(|entry| entry.file_name().to_str().is_some_and(is_std));
    let std = Binary::read(&std.expect("a shared standard library").path());
    let file = std.file();
    let imports = file.symbols().filter(ObjectSymbol::is_undefined);
    imports
        .map(|symbol| symbol.name().expect("a symbol's name").to_owned())
        .collect()
}
