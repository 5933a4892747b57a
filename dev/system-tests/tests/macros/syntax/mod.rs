//! Each macro takes whatever rustc takes, and gives it the meaning that it has in a plain item.
//!
//! Every listed form is tried alone, and a seeded generator combines them. `LINKAGE_SEED` chooses another seed.

mod expressions;
mod items;
mod signatures;
mod types;

use fastrand::Rng;
use linkage_testkit::Build;

use crate::report::assert_all_run;

/// What the forms refer to.
const PRELUDE: &str = "
    #![allow(warnings)]
    use std::{borrow::Cow, fmt::Debug};

    trait Two<A, B> { const N: i32; type Out; }
    impl Two<u8, u16> for u8 { const N: i32 = 4; type Out = i64; }
    trait Lent<'a>: Debug + Sync {}
    impl<'a> Lent<'a> for u8 {}
    trait Holds<T: ?Sized>: Debug {}
    impl<T: ?Sized> Holds<T> for u8 {}
    #[derive(Debug)] struct Point { x: i32, y: i32 }
    #[derive(Debug)] struct Pair<A, B>(A, B);
    #[derive(Debug)] struct Count<const N: i32>(u8);
    #[derive(Debug)] struct View<'a>(&'a u8);
    impl<A, B> Pair<A, B> { const N: i32 = 6; }
    const fn pick<A, B>() -> i32 { 5 }
    const r#fn: i32 = 9;
    fn first<'a>(text: &'a str, _: &u8) -> &'a str { text }
    extern \"C\" fn double(number: u8) -> u8 { number * 2 }
    macro_rules! sum { ($a:expr, $b:expr) => { $a + $b } }
    macro_rules! same { ($($tokens:tt)*) => { $($tokens)* } }
";

fn generator() -> Rng {
    let seed = std::env::var("LINKAGE_SEED").map_or(1, |it| it.parse().expect("a number"));
    Rng::with_seed(seed)
}

fn pick<T: Copy>(generator: &mut Rng, forms: &[T]) -> T {
    forms[generator.usize(..forms.len())]
}

/// Runs each case, which is a name and the items of a module. In those, `ID` makes a name unique.
#[track_caller]
fn check(cases: impl IntoIterator<Item = (String, String)>) {
    let complete = |(id, (name, items)): (usize, (String, String))| {
        (
            name,
            PRELUDE.to_owned() + &items.replace("ID", &id.to_string()),
        )
    };
    let cases = cases.into_iter().enumerate().map(complete);
    assert_all_run(cases.collect(), |package| Build::new(&package));
}
