//! What optimised and stripped files can say of their entries.

use linkage_testkit::{Build, Package, Profile, Run};

use crate::support::{linkage, objcopy};

/// The optimiser merges the two `enabled`, so one vtable has a method with the other type's name.
const PROGRAM: &str = r#"
    trait Plugin: Sync { fn enabled(&self) -> bool; fn name(&self) -> &'static str; }
    struct Left;
    struct Right;
    impl Plugin for Left { fn enabled(&self) -> bool { true } fn name(&self) -> &'static str { "left" } }
    impl Plugin for Right { fn enabled(&self) -> bool { true } fn name(&self) -> &'static str { "right" } }
    #[linkage::set] static PLUGINS: linkage::Set<&'static dyn Plugin>;
    #[linkage::entry(PLUGINS)] static LEFT: &dyn Plugin = &Left;
    #[linkage::entry(PLUGINS)] static RIGHT: &dyn Plugin = &Right;
    #[linkage::set] static HOOKS: linkage::Set<fn(u32) -> u32>;
    mod inner { linkage::submit!(super::HOOKS, |_| 1);
        linkage::submit!(super::HOOKS, |number| number * 3); }
    fn main() { PLUGINS.iter().for_each(|it| println!("{} {}", it.name(), it.enabled())) }
"#;

#[test]
fn each_file_says_as_much_as_it_holds_and_nothing_wrong() {
    let build = Build::new(&Package::bin("app", PROGRAM)).profile(Profile::Release);
    let program = build
        .rustflag("-Cdebuginfo=2")
        .rustflag("-Cstrip=none")
        .build();
    let rows = |file, set| {
        let printed = linkage("dump", file, &[set]).succeed().stdout;
        Vec::from_iter(
            printed
                .lines()
                .skip(1)
                .map(|row| Vec::from_iter(row.split_whitespace()).join(" ")),
        )
    };
    // The first closure is too small to keep a line of its own.
    let mut hooks = rows(&program, "HOOKS");
    hooks.sort();
    assert_eq!(
        hooks,
        [11, 12].map(|line| format!(
            "{{closure at src/main.rs:{line}}} app::inner at src/main.rs:{line}"
        ))
    );

    let without_lines = objcopy(&program, "--strip-debug");
    assert_eq!(rows(&without_lines, "HOOKS"), ["{closure} app::inner"; 2]);
    let plugins = rows(&without_lines, "PLUGINS");
    for (name, other) in [("app::LEFT", "Right"), ("app::RIGHT", "Left")] {
        assert!(
            plugins
                .iter()
                .any(|row| row.ends_with(name) && !row.contains(other)),
            "{plugins:?}"
        );
    }
    assert!(
        plugins.iter().any(|row| row.starts_with("&app::")),
        "{plugins:?}"
    );

    let finished = linkage("dump", &objcopy(&program, "--strip-all"), &["PLUGINS"]).succeed();
    assert!(finished.stdout.starts_with("value\n"), "{finished}");
    assert_eq!(
        finished.stderr,
        "note: the file has no symbols for these entries, so it does not say where they came from\n"
    );
}
