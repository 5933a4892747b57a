//! C fills and reads sets over named sections, whichever linker joins the two.

use linkage_testkit::{Build, CBuild, Linker, Package, Profile};

#[test]
fn c_and_rust_see_each_others_entries() {
    let slots = CBuild::new(include_str!("fixtures/slots.c"));
    let (constant, relocated) = (slots.object(), slots.arg("-DRELOCATED").object());
    let app = Build::new(&Package::bin("app", include_str!("fixtures/slots.rs")))
        .link(&constant)
        .link(&relocated);

    for linker in Linker::ALL {
        for profile in [Profile::Dev, Profile::Release] {
            assert_eq!(
                app.clone().linker(linker).profile(profile).build().run(),
                "[(1, Some(7)), (20, None), (300, None), (4000, None)]\n\
                 vacant 4000\n\
                 C reads 42\n",
                "{linker:?} {profile:?}"
            );
        }
    }
}
