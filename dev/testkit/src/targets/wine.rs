//! Running Windows programs and DLLs under Wine.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use super::Target;
use super::emulators::with_deadline;
use crate::{Artifact, Build, Finished, Package, Run, repository};

#[track_caller]
pub(super) fn run(program: &Artifact) -> Finished {
    run_in(program.folder(), &[file_name(program)])
}

/// Has a C program take these steps with a DLL.
///
/// A step is `load`, `run` or `unload`. Any other word is printed.
#[track_caller]
pub fn drive_dll(dll: &Artifact, steps: &[&str]) -> Finished {
    compile_host_file(dll.folder(), "load-dll.c", &["-o", "load-dll.exe"]);
    run_in(
        dll.folder(),
        &[&["load-dll.exe", file_name(dll)], steps].concat(),
    )
}

#[track_caller]
fn run_in(folder: &Path, command_line: &[&str]) -> Finished {
    compile_host_file(
        folder,
        "bcryptprimitives.c",
        &["-shared", "-o", "bcryptprimitives.dll"],
    );

    // One at a time, because the first run fills the prefix.
    let prefix = repository().join("target/fixtures/wine");
    fs::create_dir_all(&prefix).expect("create Wine's prefix");
    let lock = File::create(prefix.join("lock")).expect("create Wine's lock");
    lock.lock().expect("lock Wine's prefix");

    with_deadline("wine")
        .current_dir(folder)
        .args(command_line)
        .env("WINEPREFIX", prefix)
        .env("WINEDEBUG", "-all,err+module")
        // No downloads of .NET or a browser engine, no menu entries, and no debugger that waits after a crash.
        .env(
            "WINEDLLOVERRIDES",
            "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        )
        .env_remove("DISPLAY")
        .finish()
}

#[track_caller]
fn compile_host_file(folder: &Path, source: &str, arguments: &[&str]) {
    Command::new("x86_64-w64-mingw32-gcc")
        .current_dir(folder)
        .args(["-Wall", "-Werror"])
        .arg(repository().join("dev/conformance/hosts").join(source))
        .args(arguments)
        .succeed();
}

fn file_name(artifact: &Artifact) -> &str {
    let name = artifact.path().file_name().and_then(|name| name.to_str());
    name.expect("an artifact has a plain name")
}

/// Builds `program` for MinGW, and runs it beside the Rust `dylib`s of these names that it depends on.
#[track_caller]
pub fn run_with_windows_dylibs(program: &Package, dylibs: &[&str]) -> String {
    let build = Target::WindowsGnu.configure(Build::new(program));
    let program = build.build();
    let runner = build.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "dirname");
    let built = Path::new(runner.cargo("run", &[]).stdout.trim_end()).join("deps");
    let mut libraries = Vec::from_iter(dylibs.iter().map(|name| built.join(format!("{name}.dll"))));
    for name in ["libgcc_s_seh-1.dll", "libwinpthread-1.dll"] {
        let mut compiler = Command::new("x86_64-w64-mingw32-gcc");
        let found = compiler.arg(format!("-print-file-name={name}")).succeed();
        libraries.push(found.stdout.trim_end().into());
    }
    for library in libraries {
        let name = library.file_name().expect("a library has a name");
        fs::copy(&library, program.folder().join(name)).expect("copy a library");
    }
    Target::WindowsGnu.run(&program)
}
