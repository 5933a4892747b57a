//! `OrderedSet` and `Map` keep one order, however a program is built.

use std::collections::BTreeSet;

use linkage_testkit::{Artifact, Build, Linker, Package, Profile};

const FRAMEWORK: &str = r#"
    #[linkage::set] pub static PLAIN: linkage::Set<&str>;
    #[linkage::set] pub static ORDERED: linkage::OrderedSet<&str>;
    #[linkage::set] pub static MAP: linkage::Map<&'static str, u8>;

    #[macro_export]
    macro_rules! add {
        ($($name:literal)*) => {$(
            linkage::submit!($crate::PLAIN, $name);
            linkage::submit!($crate::ORDERED, $name);
            linkage::submit!($crate::MAP, 0, key = $name);
        )*};
    }
    add!("f2" "f1");
    linkage::submit!(ORDERED, "early", order = -1);
"#;

const APP: &str = r#"
    use framework::{MAP, ORDERED, PLAIN, add};

    mod second { framework::add!("s"); }
    mod first { framework::add!("k" "c" "j" "a" "l" "d" "i" "b" "h" "e" "g" "m"); }
    add!("root");
    #[linkage::entry(ORDERED, order = 1)]
    static LATE: &str = "late";

    fn main() {
        println!("{}", ORDERED.iter().copied().collect::<Vec<_>>().join(" "));
        println!("{}", MAP.keys().collect::<Vec<_>>().join(" "));
        println!("{:?} {:?}", ORDERED.index_of(&LATE), MAP.index_of(MAP.get("k").unwrap()));
        print!("link order: {PLAIN:?}");
    }
"#;

const EXPECTED: &str = "\
    early root k c j a l d i b h e g m s f2 f1 late\n\
    a b c d e f1 f2 g h i j k l m root s\n\
    Some(17) Some(11)\n";

fn build() -> Build {
    Build::new(&Package::bin("app", APP).dependency(&Package::lib("framework", FRAMEWORK)))
}

#[test]
fn the_order_is_the_same_in_every_profile_linker_and_back_end() {
    let mut builds = Vec::from(Linker::ALL.map(|linker| build().linker(linker)));
    builds.extend(
        [Profile::Release, Profile::ThinLto, Profile::FatLto]
            .map(|profile| build().profile(profile)),
    );
    builds.push(build().cfg("linkage_portable"));

    let mut link_orders = BTreeSet::new();
    for build in builds {
        let printed = build.build().run();
        let (ordered, link_order) = printed.split_once("link order: ").unwrap();
        assert_eq!(ordered, EXPECTED, "{build:?}");
        link_orders.insert(link_order.to_owned());
    }
    assert!(
        link_orders.len() > 1,
        "these builds prove nothing unless their link orders differ"
    );
}

#[test]
fn no_code_runs_before_main() {
    let constructors = |program: Artifact| {
        let binary = program.binary();
        [".preinit_array", ".init_array", ".ctors"]
            .map(|name| binary.section(name).map(|table| table.bytes.len()))
    };
    let empty = Package::bin("empty", "fn main() {}").without_linkage();
    let expected = constructors(Build::new(&empty).build());

    assert_eq!(constructors(build().build()), expected);
    assert_ne!(
        constructors(build().cfg("linkage_portable").build()),
        expected,
        "this would show one"
    );
}
