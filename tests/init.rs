//! Init functions that ran before this test program's `main`.

use std::sync::{LazyLock, Mutex};

use linkage::Set;

static RAN: Mutex<Vec<&str>> = Mutex::new(Vec::new());

fn record(name: &'static str) {
    RAN.lock().unwrap().push(name);
}

/// What was recorded under `group`, in running order.
fn ran(group: &str) -> Vec<&'static str> {
    let ran = RAN.lock().unwrap();
    ran.iter()
        .filter_map(|name| name.strip_prefix(group)?.strip_prefix(": "))
        .collect()
}

#[test]
fn init_functions_run_from_low_priority_to_high() {
    #[linkage::init(unsafe)]
    fn unnumbered() {
        record("priority: default");
    }
    #[linkage::init(unsafe, priority = 1000)]
    fn thousand() {
        record("priority: 1000");
    }
    #[linkage::init(unsafe, priority = 65534)]
    fn almost_last() {
        record("priority: 65534");
    }
    #[linkage::init(unsafe, priority = 200)]
    fn two_hundred() {
        record("priority: 200");
    }
    #[linkage::init(unsafe, priority = 0)]
    fn first() {
        record("priority: 0");
    }

    assert_eq!(ran("priority"), ["0", "200", "1000", "65534", "default"]);
}

#[test]
fn late_comes_after_every_number() {
    #[linkage::init(unsafe, priority = late)]
    fn freeze() {
        record("late: late");
    }
    #[linkage::init(unsafe, priority = 65535)]
    fn numbered() {
        record("late: 65535");
    }

    assert_eq!(ran("late"), ["65535", "late"]);
}

#[test]
fn a_lazy_static_is_filled_at_its_turn() {
    #[linkage::init(unsafe, priority = 300, after = load)]
    static TABLE: LazyLock<u8> = LazyLock::new(|| {
        record("lazy: table");
        7
    });
    #[linkage::init(unsafe)]
    fn load() {
        record("lazy: load");
    }
    #[linkage::init(unsafe, priority = 200, after = TABLE)]
    fn reader() {
        record("lazy: reader");
    }

    assert_eq!(ran("lazy"), ["load", "table", "reader"]);
    assert_eq!(*TABLE, 7);
}

#[test]
fn equal_priorities_run_by_module_path_then_source_position() {
    mod zebra {
        #[linkage::init(unsafe, priority = 300)]
        fn only() {
            crate::record("tie: zebra");
        }
    }
    mod aardvark {
        #[linkage::init(unsafe, priority = 300)]
        fn z_written_first() {
            crate::record("tie: aardvark 1");
        }
        #[linkage::init(unsafe, priority = 300)]
        fn a_written_second() {
            crate::record("tie: aardvark 2");
        }
    }

    assert_eq!(ran("tie"), ["aardvark 1", "aardvark 2", "zebra"]);
}

#[test]
fn after_runs_each_dependency_first_and_once() {
    #[linkage::init(unsafe, after = left, after = right)]
    fn top() {
        record("diamond: top");
    }
    #[linkage::init(unsafe, after = bottom)]
    fn left() {
        record("diamond: left");
    }
    #[linkage::init(unsafe, after = bottom)]
    fn right() {
        record("diamond: right");
    }
    #[linkage::init(unsafe)]
    fn bottom() {
        record("diamond: bottom");
    }

    assert_eq!(ran("diamond"), ["bottom", "left", "right", "top"]);
}

#[test]
fn after_pulls_its_target_ahead_of_its_priority() {
    mod log {
        #[linkage::init(unsafe, priority = 900)]
        pub fn start() {
            crate::record("pull: log");
        }
    }
    use log::start as start_log;

    #[linkage::init(unsafe, priority = 400, after = start_log)]
    fn metrics() {
        record("pull: metrics");
    }
    #[linkage::init(unsafe, priority = 500)]
    fn bystander() {
        record("pull: bystander");
    }

    assert_eq!(ran("pull"), ["log", "metrics", "bystander"]);
}

#[test]
fn init_functions_stay_callable_in_either_abi() {
    #[linkage::init(unsafe, priority = 600)]
    fn rust_abi() {
        record("call: Rust");
    }
    #[linkage::init(unsafe, priority = 601)]
    extern "C" fn c_abi() {
        record("call: C");
    }

    assert_eq!(ran("call"), ["Rust", "C"]);
    c_abi();
    rust_abi();
    assert_eq!(ran("call"), ["Rust", "C", "C", "Rust"]);
}

#[test]
fn an_init_function_may_also_be_an_entry_and_be_used() {
    #[linkage::set]
    static RESETS: Set<fn()>;

    #[linkage::entry(RESETS)]
    #[linkage::linkage(used)]
    #[linkage::init(unsafe)]
    fn reset() {
        record("stack: reset");
    }

    RESETS[0]();
    assert_eq!(ran("stack"), ["reset", "reset"]);
}

#[test]
fn an_init_function_may_share_its_name_with_a_module() {
    mod setup {
        pub const NAME: &str = "name: setup";
    }
    #[linkage::init(unsafe)]
    fn setup() {
        record(setup::NAME);
    }

    assert_eq!(ran("name"), ["setup"]);
}

#[test]
fn cfg_removes_an_init_function() {
    #[linkage::init(unsafe)]
    #[cfg(false)]
    fn start() {
        record("cfg: off");
    }
    /// A documented init function.
    #[cfg_attr(true, linkage::init(unsafe))]
    fn start() {
        record("cfg: on");
    }

    assert_eq!(ran("cfg"), ["on"]);
}

#[test]
fn init_functions_that_a_macro_writes_from_one_span_all_run() {
    macro_rules! on_start {
        ($($name:literal),*) => {$(
            const _: () = {
                #[linkage::init(unsafe, priority = 700)]
                fn start() {
                    record($name);
                }
            };
        )*};
    }
    on_start!("macro: a", "macro: b", "macro: c");

    let mut names = ran("macro");
    names.sort_unstable();
    assert_eq!(names, ["a", "b", "c"]);
}

#[test]
fn a_set_is_complete_inside_an_init_function_of_any_priority() {
    static LENGTHS: Mutex<Vec<usize>> = Mutex::new(Vec::new());

    linkage::submit!(DRIVERS, 1);

    #[linkage::init(unsafe, priority = 0)]
    fn earliest() {
        LENGTHS.lock().unwrap().push(DRIVERS.len());
    }
    #[linkage::init(unsafe)]
    fn latest() {
        LENGTHS.lock().unwrap().push(DRIVERS.len());
    }

    #[linkage::set]
    static DRIVERS: Set<u8>;
    #[linkage::entry(DRIVERS)]
    static SECOND: u8 = 2;

    assert_eq!(*LENGTHS.lock().unwrap(), [2, 2]);
}

mod reentering {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    static FIRST_FINISHED: AtomicBool = AtomicBool::new(false);
    static SECOND_WAITED: AtomicBool = AtomicBool::new(false);

    #[linkage::init(unsafe)]
    fn first() {
        linkage::run_init();
        FIRST_FINISHED.store(true, Relaxed);
    }

    #[linkage::init(unsafe, after = first)]
    fn second() {
        SECOND_WAITED.store(FIRST_FINISHED.load(Relaxed), Relaxed);
    }

    #[test]
    fn run_init_within_an_init_function_lets_none_overtake_it() {
        assert!(SECOND_WAITED.load(Relaxed));
    }
}

#[test]
fn a_registry_is_complete_inside_the_first_init_function() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    struct Early;
    linkage::collect!(Early);
    linkage::submit!(Early);
    static SEEN: AtomicUsize = AtomicUsize::new(0);
    #[linkage::init(unsafe, priority = 0)]
    fn look() {
        SEEN.store(linkage::iter::<Early>().count(), Relaxed);
    }
    linkage::submit!(Early);

    assert_eq!(SEEN.load(Relaxed), 2);
}
