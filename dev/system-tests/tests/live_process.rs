//! `linkage list --pid` and `linkage dump --pid`, on children of these tests.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use linkage_testkit::{Artifact, Build, Linker, Package, Run, linkage_tool};

const FRAMEWORK: &str = r#"
    use std::sync::atomic::{AtomicU32, Ordering};

    #[derive(linkage::Describe)]
    pub struct Counter { pub name: &'static str, pub hits: AtomicU32 }

    #[linkage::set] pub static COUNTERS: linkage::Set<Counter>;
    #[linkage::set] pub static HANDLERS: linkage::Map<&'static str, fn()>;

    pub fn count() {
        COUNTERS.iter().for_each(|counter| { counter.hits.fetch_add(1, Ordering::Relaxed); })
    }

    #[macro_export]
    macro_rules! counter {
        ($name:literal) => {
            linkage::submit!($crate::COUNTERS, $crate::Counter { name: $name, hits: std::sync::atomic::AtomicU32::new(0) });
        };
    }
"#;

const PLUGIN: &str = r#"
    framework::counter!("plugin");
    #[linkage::set] static HANDLERS: linkage::Set<u8>;
    #[linkage::entry(framework::HANDLERS, key = "far")] fn far() {}
    #[linkage::init(unsafe)] fn start() {}
    #[unsafe(no_mangle)] extern "C" fn count() { framework::count() }
"#;

/// Prints the variables that its arguments name, then obeys one command a line.
const HOST: &str = r#"
    use std::ffi::{CString, c_char, c_int, c_void};
    use std::os::fd::AsRawFd;
    unsafe extern "C" {
        fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
        fn dlsym(library: *mut c_void, name: *const c_char) -> extern "C" fn();
        fn mmap(at: usize, len: usize, protection: c_int, flags: c_int, file: c_int, offset: i64) -> isize;
        fn prctl(option: c_int, ...) -> c_int;
    }

    framework::counter!("host");
    #[linkage::entry(framework::HANDLERS, key = "near")] fn near() {}
    #[linkage::linkage(weak)] fn idle() {}

    fn main() {
        idle();
        std::env::args().skip(1).for_each(|name| print!("{}", std::env::var(name).unwrap()));
        for line in std::io::stdin().lines() {
            match line.unwrap().split_once(' ').unwrap() {
                ("count", "") => framework::count(),
                ("count", path) => unsafe { dlsym(dlopen(CString::new(path).unwrap().as_ptr(), 2), c"count".as_ptr())() },
                ("map", path) => {
                    let file = std::fs::File::open(path).unwrap();
                    assert!(unsafe { mmap(0, file.metadata().unwrap().len() as usize, 1, 2, file.as_raw_fd(), 0) } != -1);
                }
                ("forbid", _) => assert_eq!(unsafe { prctl(4, 0_usize) }, 0),
                _ => {}
            }
            println!();
        }
    }
"#;

fn framework() -> Package {
    Package::lib("framework", FRAMEWORK)
}

fn host() -> Build {
    Build::new(&Package::bin("host", HOST).dependency(&framework()))
}

fn plugin() -> Artifact {
    Build::new(&Package::cdylib("plugin", PLUGIN).dependency(&framework())).build()
}

struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Self {
        let mut running = Self(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        running.tell("wake", "");
        running
    }

    /// Returns once the command has been obeyed.
    fn tell(&mut self, command: &str, path: impl AsRef<std::path::Path>) {
        writeln!(
            self.0.stdin.as_mut().unwrap(),
            "{command} {}",
            path.as_ref().display()
        )
        .unwrap();
        let answered =
            BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut String::new());
        assert_eq!(answered.unwrap(), 1, "the child has ended");
    }

    fn linkage(&self, subcommand: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(linkage_tool());
        command
            .args([subcommand, "--pid", &self.0.id().to_string()])
            .args(arguments);
        command
    }

    fn dump(&self, set: &str) -> String {
        self.linkage("dump", &[set, "--json"])
            .succeed()
            .stdout
            .trim_end()
            .to_owned()
    }

    /// Waits for the child to be in `state`, and returns how often it has gone to sleep.
    fn sleeps_once_in(&self, state: &str) -> String {
        loop {
            let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
            let field = |name| {
                status
                    .lines()
                    .find_map(|line| line.strip_prefix(name))
                    .unwrap()
                    .trim()
            };
            if field("State:").starts_with(state) {
                return field("voluntary_ctxt_switches:").to_owned();
            }
            std::thread::yield_now();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn counters(hits: &[(&str, u32)]) -> String {
    let objects = hits
        .iter()
        .map(|(name, hits)| format!(r#"{{"name":"{name}","hits":{hits}}}"#));
    format!("[{}]", Vec::from_iter(objects).join(","))
}

#[test]
fn dump_shows_the_current_values_of_every_image() {
    let (program, plugin) = (host().build(), plugin());
    let mut child = Running::start(&mut program.command());
    child.tell("map", plugin.path());
    assert_eq!(child.dump("COUNTERS"), counters(&[("host", 0)]));

    child.tell("count", "");
    child.tell("count", "");
    child.tell("count", plugin.path());
    assert_eq!(
        child.dump("COUNTERS"),
        counters(&[("host", 2), ("plugin", 1)])
    );

    let (program, plugin) = (program.path().display(), plugin.path().display());
    let table = child
        .linkage("dump", &["framework::HANDLERS"])
        .succeed()
        .stdout;
    let rows = table.lines().filter_map(|row| row.split(" at ").next());
    assert_eq!(
        Vec::from_iter(rows).join("\n"),
        format!(
            "{program}:\nkey     value       origin\n\"near\"  host::near  host::near\n\n\
             {plugin}:\nkey    value        origin\n\"far\"  plugin::far  plugin::far"
        )
    );
    child
        .linkage("dump", &["HANDLERS"])
        .finish()
        .assert_tool_error("names several sets");
    child
        .linkage("dump", &["ABSENT"])
        .finish()
        .assert_tool_error("framework::COUNTERS\n  framework::HANDLERS\n  plugin::HANDLERS\n");
}

#[test]
fn list_shows_for_each_image_what_it_shows_for_its_file() {
    let (program, plugin) = (host().build(), plugin());
    let mut child = Running::start(&mut program.command());
    child.tell("count", plugin.path());

    let of_file = |file: &Artifact| {
        let listed = Command::new(linkage_tool())
            .arg("list")
            .arg(file.path())
            .succeed();
        format!("{}:\n{}", file.path().display(), listed.stdout)
    };
    let listed = child.linkage("list", &[]).succeed().stdout;
    assert_eq!(listed, [of_file(&program), of_file(&plugin)].join("\n"));
    assert!(
        listed.contains("host::idle") && listed.contains("plugin::start"),
        "{listed}"
    );
    let json = child.linkage("list", &["--json"]).succeed().stdout;
    assert!(
        json.contains(&format!(r#""image":"{}""#, plugin.path().display())),
        "{json}"
    );
}

#[test]
fn it_reads_programs_however_they_are_linked() {
    let linked = Linker::ALL.map(|linker| host().linker(linker).stripped());
    for build in linked
        .into_iter()
        .chain([host().non_pie(), host().static_linked()])
    {
        let program = build.build();
        let mut child = Running::start(&mut program.command());
        child.tell("count", "");
        assert_eq!(
            child.dump("COUNTERS"),
            counters(&[("host", 1)]),
            "{build:?}"
        );
    }
}

#[test]
fn it_finds_entries_of_a_set_that_a_rust_dylib_declares() {
    let framework = FRAMEWORK.replace("::set]", "::set(per_image)]");
    let shared = Package::dylib("counting", &format!("{framework} counter!(\"dylib\");"))
        .linkage_feature("std");
    let host = Package::bin("host", HOST).dependency_as("framework", &shared);
    let build = Build::new(&host).rustflag("-Cprefer-dynamic");
    let libraries = build.cargo("run", &["--", "LD_LIBRARY_PATH"]).stdout;
    let program = build.build();
    let child = Running::start(program.command().env("LD_LIBRARY_PATH", libraries));
    assert_eq!(
        child.dump("COUNTERS"),
        counters(&[("host", 0), ("dylib", 0)])
    );
}

#[test]
fn files_that_were_replaced_after_loading_do_not_matter() {
    let (program, plugin) = (host().build(), plugin());
    let mut child = Running::start(&mut program.command());
    child.tell("count", plugin.path());
    for file in [&program, &plugin] {
        fs::remove_file(file.path()).unwrap();
        fs::write(file.path(), "a later build").unwrap();
    }
    assert_eq!(
        child.dump("COUNTERS"),
        counters(&[("host", 0), ("plugin", 1)])
    );
    assert!(child.dump("framework::HANDLERS").contains("host::near"));
}

#[test]
fn the_process_is_never_stopped_or_woken() {
    let program = host().build();
    let child = Running::start(&mut program.command());
    let sleeps = child.sleeps_once_in("S");
    assert_eq!(child.dump("COUNTERS"), counters(&[("host", 0)]));
    child.linkage("list", &[]).succeed();
    assert_eq!(child.sleeps_once_in("S"), sleeps);
}

#[test]
fn a_process_that_cannot_be_read_gets_its_own_message() {
    let program = host().build();
    let mut child = Running::start(&mut program.command());
    child
        .linkage("dump", &[])
        .finish()
        .assert_tool_error("takes a set and no file");

    // Root may read anything, so then the tool runs as nobody, from a folder that all can reach.
    child.tell("forbid", "");
    let tool = Artifact::named("linkage");
    Command::new("cp")
        .arg(linkage_tool())
        .arg(tool.path())
        .succeed();
    fs::set_permissions(tool.folder(), fs::Permissions::from_mode(0o755)).unwrap();
    let mut unprivileged = Command::new(tool.path());
    if tool.path().metadata().unwrap().uid() == 0 {
        unprivileged.uid(65534).gid(65534);
    }
    let id = child.0.id().to_string();
    unprivileged
        .args(["list", "--pid", &id])
        .finish()
        .assert_tool_error(&format!("process {id}: permission denied"));

    let mut ended = Running::start(&mut program.command());
    ended.0.kill().unwrap();
    ended.sleeps_once_in("Z");
    ended
        .linkage("list", &[])
        .finish()
        .assert_tool_error("it has exited");

    // No id can be this high.
    let missing = Command::new(linkage_tool())
        .args(["dump", "--pid", "2147483647", "COUNTERS"])
        .finish();
    missing.assert_tool_error("process 2147483647: there is no such process");
}

#[test]
fn a_process_without_sets_is_not_an_error_to_list() {
    let echo = "fn main() { std::io::stdin().lines().for_each(|_| println!()) }";
    let program = Build::new(&Package::bin("echo", echo).without_linkage()).build();
    let child = Running::start(&mut program.command());
    let listed = child.linkage("list", &["--json"]).succeed();
    assert_eq!(listed.stdout, "[]\n");
    assert!(listed.stderr.contains("it has no linkage sets"), "{listed}");
}
