//! Registries that are named by a type, as linked into this test program.

#![deny(warnings)]
#![forbid(unsafe_code)]

use std::panic;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use linkage::{Collect, collect, get, iter, submit};

#[derive(Debug, PartialEq)]
struct Flag(&'static str);
collect!(Flag);

type Alias = Flag;

submit!(Flag("second"));
submit! { Alias { 0: "third" } }
submit!(Flag("last"), order = i32::MAX,);
submit!(Flag("first"), order = -1);

mod nested {
    macro_rules! flags {
        ($($name:expr),*) => {$( linkage::submit! { let name = $name; super::Flag(name) } )*};
    }
    fn _never_called() {
        flags!("zebra", "ant");
    }
}

fn count<T: Collect>() -> usize {
    iter::<T>.into_iter().count()
}

#[test]
fn entries_come_in_the_order_of_an_ordered_set() {
    let names = Vec::from_iter(iter::<Flag>().map(|flag| flag.0));
    assert_eq!(names, ["first", "second", "third", "zebra", "ant", "last"]);
}

#[test]
fn iter_is_a_value_a_function_and_a_type() {
    let everything: iter<Alias> = iter::<Flag>;
    let mut flags = everything.into_iter();
    assert_eq!(flags.next(), Some(&Flag("first")));
    assert_eq!(
        (flags.size_hint(), flags.clone().count()),
        ((5, Some(5)), 5)
    );
    assert!(iter::<Flag>().skip(1).eq(flags));
}

#[test]
fn each_type_has_its_own_entries() {
    struct Unit;
    struct Unused;
    struct Pair<A, B>(Option<(A, B)>);
    collect!(Unit);
    collect!(Unused);
    collect!(Pair<u8, u16>);
    collect!(Pair<u16, u8>);
    submit!(Unit);
    submit!(Unit);
    submit!(Pair::<u8, u16>(Some((1, 2))));

    assert_eq!(
        [count::<Unit>(), count::<Unused>(), count::<Pair<u16, u8>>()],
        [2, 0, 0]
    );
    assert!(
        iter::<Pair<u8, u16>>()
            .map(|pair| pair.0)
            .eq([Some((1, 2))])
    );
}

#[test]
fn a_value_may_have_a_destructor_and_refer_to_mutable_statics() {
    static CALLS: AtomicU8 = AtomicU8::new(0);
    #[repr(align(256))]
    struct Hook(
        Vec<u8>,
        &'static AtomicU8,
        &'static (dyn Fn(u8, u8) -> u8 + Sync),
    );
    collect!(Hook);
    submit!(Hook(Vec::new(), &CALLS, &|one, other| one | other));

    let hook = iter::<Hook>().next().unwrap();
    hook.1.store(hook.2(1, 2), Relaxed);
    assert_eq!((hook.0.len(), CALLS.load(Relaxed)), (0, 3));
    assert_eq!(std::ptr::from_ref(hook).addr() % 256, 0);
}

#[test]
fn a_value_may_read_a_static_that_holds_a_lock() {
    struct Metric(&'static str);
    collect!(Metric);
    static COUNTER: (&str, std::sync::Mutex<u8>) = ("hits", std::sync::Mutex::new(0));
    submit!(Metric(COUNTER.0));

    assert!(iter::<Metric>().map(|metric| metric.0).eq(["hits"]));
}

#[test]
fn a_value_is_any_block_that_a_static_could_hold() {
    struct Command(&'static [u8]);
    const fn command(arguments: &'static [u8]) -> Command {
        Command(arguments)
    }
    collect!(Command);
    // rustc gives such a borrow a static's lifetime only where no branch comes before it.
    submit!(command(&[1_u8.pow(2)]));
    submit! { const fn two() -> u8 where u8: Copy, u16: Copy { 2 } Command(&[two()]) }
    submit! { #![used(linker)] Command(&[3]) }

    assert!(
        iter::<Command>()
            .map(|command| command.0)
            .eq([[1], [2], [3]])
    );
}

#[test]
fn entries_are_found_and_ordered_by_key() {
    #[derive(Debug, PartialEq)]
    struct Route(u8);
    struct Wide(u8);
    collect!(Route, key = &str);
    collect!(Wide, key = i128);
    submit!(Route(2), key = "/login");
    submit!(Route(1), key = concat!("/", ""));
    submit!(Wide(3), key = i128::MAX);
    submit!(Wide(1), key = -1);
    submit!(Wide(2), key = 1);

    assert_eq!(get::<Route>(&String::from("/login")), Some(&Route(2)));
    assert_eq!(["", "/log", "~"].map(get::<Route>), [None; 3]);
    assert_eq!(format!("{:?}", iter::<Route>()), "[Route(1), Route(2)]");
    assert!(iter::<Wide>().map(|wide| wide.0).eq([1, 2, 3]));
    assert_eq!(
        [i128::MAX, 0].map(|key| get::<Wide>(key).is_some()),
        [true, false]
    );
}

#[test]
fn a_repeated_key_panics_with_both_places() {
    struct Twice;
    collect!(Twice, key = u8);
    const LINE: u32 = line!();
    submit!(Twice, key = 7);
    submit!(Twice, key = 7);

    let [first, second] = [1, 2].map(|later| format!("{}:{}:5", file!(), LINE + later));
    let uses: [fn() -> bool; 2] = [|| get::<Twice>(7).is_some(), || count::<Twice>() > 0];
    for used in uses {
        let message = panic::catch_unwind(used)
            .unwrap_err()
            .downcast::<String>()
            .unwrap();
        assert_eq!(
            *message,
            format!("the key 7 is registered twice in one map: at {first} and at {second}")
        );
    }
}
