//! The scripts of `linkage debugger`, in the real gdb and lldb.

use std::collections::HashMap;
use std::fs;
use std::process::Command;

use linkage_testkit::{Artifact, Build, Package, Run, linkage_tool};

/// Each local of `main`, and the summary that it should have. None of the types is in a set.
const PROGRAM: &str = r##"
    use std::sync::atomic::{AtomicBool, AtomicU32};
    use linkage::Describe;

    #[derive(Describe)]
    #[describe(summary = "{id}: {name}")]
    struct Task { id: u8, name: &'static str }

    #[derive(Describe)]
    #[describe(summary = "{{{0}}}")]
    struct Braced<T>(T);

    #[derive(Describe)]
    enum Mode { Fast }

    #[derive(Describe)]
    struct Point { x: i8, label: &'static str }

    #[derive(Describe)]
    #[describe(summary = "{small} {type} {ratio} {flag} {letter} {count} {done}")]
    struct Scalars { small: i8, r#type: u128, ratio: f32, flag: bool, letter: char, count: AtomicU32, done: AtomicBool }

    #[derive(Describe)]
    #[describe(summary = "{mode} {some} {none} {niche} {slice} {pair} {c} {point} {task}")]
    struct Compound {
        mode: Mode,
        some: Option<u32>,
        none: Option<&'static str>,
        niche: Option<&'static str>,
        slice: &'static [u16],
        pair: (u8, [u8; 2]),
        c: &'static std::ffi::CStr,
        point: Point,
        task: &'static Task,
    }

    #[derive(Describe)]
    #[describe(summary = "to {next}")]
    struct Cycle { next: &'static Cycle }
    static CYCLE: Cycle = Cycle { next: &CYCLE };

    #[derive(Describe)]
    #[describe(summary = "'\"\"\"); open('ran', 'w') #${{var}} `{text}` %s %n \\ $(touch ran)")]
    struct Hostile { text: &'static str }

    mod plain {
        pub struct Task { pub id: u8, pub name: &'static str }
    }

    struct Factory;
    impl Factory {
        fn make() -> impl Sized {
            #[derive(Describe)]
            #[describe(summary = "in a method {id}")]
            struct Task { id: u8 }
            Task { id: 5 }
        }
    }

    fn local_task() -> impl Sized {
        #[derive(Describe)]
        #[describe(summary = "in a function {id}")]
        struct Task { id: u8 }
        Task { id: 4 }
    }

    #[unsafe(no_mangle)]
    fn stop_here() {}

    fn main() {
        let task = Task { id: 1, name: "build" };
        let generic = Braced(Braced(Task { id: 2, name: "größe" }));
        let namesake = plain::Task { id: 3, name: "plain" };
        let in_function = local_task();
        let in_method = Factory::make();
        let in_library = library::Job { number: 6 };
        let scalars = Scalars {
            small: -1, r#type: u128::MAX, ratio: 0.1, flag: true, letter: 'é', count: 7.into(), done: false.into(),
        };
        let compound = Compound {
            mode: Mode::Fast, some: Some(3), none: None, niche: Some("n"), slice: &[1, 2], pair: (1, [2, 3]),
            c: c"text", point: Point { x: -2, label: "a\"b" }, task: &Task { id: 8, name: "far" },
        };
        let cycle = Cycle { next: &CYCLE };
        let hostile = Hostile { text: "{text}\x1b[2J\nshell touch ran\u{202e}" };
        let long = Task { id: 9, name: "x".repeat(100_000).leak() };
        let dangling = Task { id: 10, name: unsafe { std::mem::transmute::<[usize; 2], &str>([8, 8]) } };
        stop_here();
    }
"##;

const SUMMARIES: [(&str, &str); 10] = [
    ("task", "1: build"),
    ("generic", "{{2: größe}}"),
    ("in_function", "in a function 4"),
    ("in_method", "in a method 5"),
    ("in_library", "job 6"),
    (
        "scalars",
        "-1 340282366920938463463374607431768211455 0.1 true é 7 false",
    ),
    (
        "compound",
        r#"Fast Some(3) None Some("n") [1, 2] (1, [2, 3]) text Point { x: -2, label: "a\"b" } 8: far"#,
    ),
    ("cycle", "to to to ..."),
    (
        "hostile",
        r#"'"""); open('ran', 'w') #${var} `{text}\u{1b}[2J\nshell touch ran\u{202e}` %s %n \ $(touch ran)"#,
    ),
    ("dangling", "10: <unreadable>"),
];

const PLUGIN: &str = r#"
    #[derive(linkage::Describe)]
    #[describe(summary = "plugin {0}")]
    struct State(u32);

    #[unsafe(no_mangle)]
    fn stop_here() {}

    #[unsafe(no_mangle)]
    extern "C" fn run() {
        let state = State(11);
        stop_here();
    }
"#;

/// Stops once before the plugin is there, so that the script has already looked for summaries.
const HOST: &str = r#"
    use std::ffi::{CString, c_char, c_int, c_void};
    unsafe extern "C" {
        fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
        fn dlsym(library: *mut c_void, name: *const c_char) -> extern "C" fn();
    }

    #[unsafe(no_mangle)]
    fn stop_here() {}

    fn main() {
        let path = CString::new(std::env::var("PLUGIN").unwrap()).unwrap();
        stop_here();
        unsafe { dlsym(dlopen(path.as_ptr(), 2), c"run".as_ptr())() }
    }
"#;

#[derive(Clone, Copy)]
enum Debugger {
    Gdb,
    Lldb,
}

impl Debugger {
    /// Prints the caller's locals at each of `stops` calls of `stop_here`.
    fn session(self, program: &Artifact, stops: usize) -> Command {
        let (name, command, options, flag, setup, locals): (_, _, &[_], _, &[_], _) = match self {
            Self::Gdb => (
                "gdb",
                "gdb",
                &["-batch", "-nx", "-iex=set auto-load off"],
                "-ex",
                &[
                    "source summaries.py",
                    "set may-call-functions off",
                    "set print repeats unlimited",
                    "set breakpoint pending on",
                    "break stop_here",
                ],
                "info locals",
            ),
            Self::Lldb => (
                "lldb",
                "lldb-19",
                &["--batch", "--no-lldbinit"],
                "-o",
                &[
                    "command script import summaries.py",
                    "settings set target.disable-aslr false",
                    "breakpoint set --name stop_here",
                ],
                "frame variable",
            ),
        };
        let script = Command::new(linkage_tool())
            .args(["debugger", name])
            .succeed();
        fs::write(program.folder().join("summaries.py"), script.stdout).unwrap();

        let resumes = std::iter::once("run").chain(std::iter::repeat("continue"));
        let visits = resumes
            .take(stops)
            .flat_map(|resume| [resume, "up", locals]);
        let mut debugger = Command::new(command);
        debugger
            .current_dir(program.folder())
            .env("LC_ALL", "C.UTF-8")
            .env_remove("DEBUGINFOD_URLS")
            .args(options)
            .args(
                setup
                    .iter()
                    .copied()
                    .chain(visits)
                    .flat_map(|line| [flag, line]),
            )
            .arg(program.path());
        debugger
    }

    /// What comes between a summary and the value's fields.
    fn separator(self) -> &'static str {
        match self {
            Self::Gdb => " = {",
            Self::Lldb => " {",
        }
    }
}

/// The first line shown for each local, by its name.
fn locals(session: &mut Command) -> HashMap<String, String> {
    let finished = session.succeed();
    assert!(
        !finished.to_string().contains("Python Exception"),
        "{finished}"
    );
    assert!(!finished.to_string().contains("Traceback"), "{finished}");
    let lines = finished
        .stdout
        .lines()
        .filter(|line| !line.starts_with(' '));
    lines
        .filter_map(|line| line.split_once(" = "))
        .map(|(name, value)| {
            (
                name.rsplit(' ').next().unwrap().to_owned(),
                value.to_owned(),
            )
        })
        .collect()
}

fn shows_every_summary(debugger: Debugger, configure: fn(Build) -> Build) {
    let job = r#"#[derive(linkage::Describe)] #[describe(summary = "job {number}")] pub struct Job { pub number: u32 }"#;
    let app = Package::bin("app", PROGRAM).dependency(&Package::lib("library", job));
    let program = configure(Build::new(&app)).build();
    let shown = locals(&mut debugger.session(&program, 1));

    let long = format!("9: {}...", "x".repeat(200));
    for (local, summary) in SUMMARIES.into_iter().chain([("long", &*long)]) {
        let expected = [summary, debugger.separator()].concat();
        assert!(
            shown[local].starts_with(&expected),
            "{local} = {}",
            shown[local]
        );
    }
    assert!(
        !shown["namesake"].contains("3: plain"),
        "{}",
        shown["namesake"]
    );
    assert!(
        !program.folder().join("ran").exists(),
        "a summary ran as code"
    );
}

fn reads_a_library_that_is_loaded_later(debugger: Debugger) {
    let plugin = Build::new(&Package::cdylib("plugin", PLUGIN)).build();
    let host = Build::new(&Package::bin("host", HOST)).build();
    let shown = locals(debugger.session(&host, 2).env("PLUGIN", plugin.path()));
    let state = shown.get("state");
    assert!(
        state.is_some_and(|it| it.starts_with("plugin 11 ")),
        "{shown:?}"
    );
}

fn with_v0_symbols(build: Build) -> Build {
    build.rustflag("-Csymbol-mangling-version=v0")
}

#[test]
fn gdb_shows_every_summary_as_text() {
    shows_every_summary(Debugger::Gdb, |build| build);
    shows_every_summary(Debugger::Gdb, with_v0_symbols);
}

#[test]
fn lldb_shows_every_summary_as_text() {
    shows_every_summary(Debugger::Lldb, |build| build);
    shows_every_summary(Debugger::Lldb, with_v0_symbols);
}

#[test]
fn gdb_reads_a_library_that_is_loaded_later() {
    reads_a_library_that_is_loaded_later(Debugger::Gdb);
}

#[test]
fn lldb_reads_a_library_that_is_loaded_later() {
    reads_a_library_that_is_loaded_later(Debugger::Lldb);
}
