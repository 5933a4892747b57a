//! Dependencies that are never named, duplicate keys, and builds that cannot be checked.

use std::fs;

use linkage_testkit::{Artifact, Package, Run};
use serde_json::json;

use crate::support::*;

#[test]
fn it_tells_apart_the_registries_of_types() {
    let types = "pub struct Flag; linkage::collect!(Flag); pub struct Port; linkage::collect!(Port, key = u8);";
    let types = Package::lib("types", types);
    let values = "linkage::submit!(types::Flag); linkage::submit!(types::Port, key = 1); linkage::submit!(types::Flag);";
    let main = "linkage::submit!(types::Port, key = 1); fn main() {}";
    let program = Package::bin("by-type", main)
        .dependency(&types)
        .dependency(&Package::lib("values", values).dependency(&types));
    let project = Project::new("by-type", &program);

    let finished = project.check(&[]);
    let lost = "    2 entries of types::Flag\n    1 entry of types::Port\n";
    assert!(finished.stdout.contains(lost), "{finished}");

    project.follow(&project.reports(&[], 1)[0]);
    let report = &project.reports(&[], 1)[0];
    assert_eq!(report["missing"], json!([]));
    assert_eq!(report["duplicates"][0]["map"], "types::Port", "{report}");
}

#[test]
fn it_lists_what_an_unnamed_dependency_lost_and_its_advice_works() {
    let project = Project::new("advice", &app("advised", "").dependency(&full_plugin()));

    let finished = project.check(&[]);
    assert_eq!(finished.status.code(), Some(1), "{finished}");
    let expected = "
  missing from `my_plugin` (my-plugin@0.1.0), which rustc never loads, as no code that is linked names it:
    1 entry of framework::COMMANDS
    2 entries of framework::PLUGINS
    init function my_plugin::start
    fini function my_plugin::stop
    override my_plugin::hello
    fix: add `use my_plugin as _;` or `linkage::link_dependencies!();` to the crate `advised`, in src/main.rs
    allow: { finding = \"never_named\", crate = \"my_plugin\", target = \"advised\" },
";
    assert!(
        finished.stdout.replace('\\', "/").ends_with(expected),
        "{finished}"
    );

    let report = &project.reports(&[], 1)[0];
    assert_eq!(run(report), "0 0 default\n");
    project.follow(report);
    let report = &project.reports(&[], 0)[0];
    assert_eq!(run(report), "2 1 hello\n");
    assert_eq!(
        (&report["registered"], &report["missing"]),
        (&json!(6), &json!([]))
    );
}

#[test]
fn lto_and_stripping_do_not_change_the_findings() {
    let profiles = "[profile.release]\nlto = 'fat'\nstrip = true\n\
                    [profile.thin]\ninherits = 'release'\nlto = 'thin'";
    let fragile = "unsafe extern \"C\" { safe fn undefined(); } pub fn fail_if(flag: bool) { if flag { undefined() } }";
    let main = "use named as _; fn main() { links_only_with_lto::fail_if(false) }";
    let root = Package::bin("optimised", main)
        .dependency(&Package::lib("links_only_with_lto", fragile))
        .file(
            "src/bin/links_without_lto.rs",
            "use {my_plugin as _, named as _}; fn main() {}",
        )
        .dependency(&plugin("named"))
        .dependency(&full_plugin());
    let project = Project::new("lto", &root.manifest(profiles));

    for profile in ["--release", "--profile=thin"] {
        let reports = project.reports(&[profile], 1);
        assert_eq!(
            advice(&reports),
            ["optimised: my_plugin <- optimised: use my_plugin as _;"]
        );
        let missing = &reports[1]["missing"][0];
        let entries = json!([{ "set": "framework::COMMANDS", "count": 1 }, { "set": "framework::PLUGINS", "count": 2 }]);
        assert_eq!(missing["entries"], entries);
        assert_eq!(missing["init"], json!(["my_plugin::start"]));
        assert_eq!(missing["overrides"], json!(["my_plugin::hello"]));
    }
}

#[test]
fn it_gives_the_name_to_write_and_the_crate_to_write_it_in() {
    let middle = |name, source, inner| Package::lib(name, source).dependency(&plugin(inner));
    let old = Package::lib("old", "")
        .edition(2015)
        .dependency(&plugin("behind_old"));
    let root = app("deep", "use loaded as _; use old as _;")
        .dependency_as("other-name", &plugin("renamed"))
        .dependency_as("match", &plugin("keyword"))
        .dependency(&middle("loaded", "", "behind_loaded"))
        .dependency(&middle(
            "careful",
            "use behind_careful as _;",
            "behind_careful",
        ))
        .dependency(&middle("careless", "", "behind_careless"))
        .dependency(&old);
    let project = Project::new("names", &root);

    let reports = project.reports(&[], 1);
    assert_eq!(
        advice(&reports),
        [
            "deep: behind_careful <- deep: use careful as _;",
            "deep: behind_careless <- deep: use careless as _; careless: use behind_careless as _;",
            "deep: behind_loaded <- loaded: use behind_loaded as _;",
            "deep: behind_old <- old: extern crate behind_old as _;",
            "deep: keyword <- deep: use r#match as _;",
            "deep: renamed <- deep: use other_name as _;",
        ]
    );
    project.follow(&reports[0]);
    assert_eq!(run(&project.reports(&[], 0)[0]), "6 0 default\n");
}

#[test]
fn it_blames_only_crates_that_register_something_for_this_build() {
    let gated = "#[cfg(feature = \"on\")] linkage::submit!(framework::PLUGINS, 1);";
    let gated = Package::lib("gated", gated)
        .dependency(&framework())
        .manifest("[features]\non = []");
    let derive = Package::bin("derive", "fn main() {}")
        .file("src/lib.rs", "")
        .dependency(&plugin("behind_macro"))
        .manifest("[lib]\nproc-macro = true");
    let root = app("innocent", "use indirect as _;")
        .dependency(&Package::lib("indirect", "use shared as _;").dependency(&plugin("shared")))
        .dependency(&plugin("shared"))
        .dependency(&Package::lib(
            "idle",
            "#[linkage::set] pub static EMPTY: linkage::Set<u8>;",
        ))
        .dependency(&derive)
        .dependency(&gated)
        .dev_dependency(&plugin("tool"))
        .file("build.rs", "fn main() {}")
        .manifest("tool = { path = '../tool-0.1.0', optional = true }")
        .manifest("[build-dependencies]\ntool = { path = '../tool-0.1.0' }")
        .manifest("gated = { path = '../gated-0.1.0', features = ['on'] }");
    let project = Project::new("innocent", &root);

    let reports = project.reports(&[], 0);
    assert_eq!((reports.len(), &reports[0]["registered"]), (1, &json!(1)));
    assert_eq!(
        advice(&project.reports(&["--features", "tool,gated/on"], 1)),
        [
            "innocent: gated <- innocent: use gated as _;",
            "innocent: tool <- innocent: use tool as _;"
        ]
    );
    project.reports(&[], 0);
}

#[test]
fn each_product_of_a_workspace_is_checked_on_its_own() {
    let named = &format!("use extra as _; {MAIN}");
    let member = |package: Package, name: &str| {
        package
            .folder(&format!("suite-0.1.0/{name}"))
            .dependency(&framework())
            .dependency(&plugin("extra"))
    };
    let root = app("suite", "use extra as _;")
        .dependency(&plugin("extra"))
        .dev_dependency(&plugin("fixture"))
        .dev_dependency(&member(Package::cdylib("shared", ""), "shared"))
        .dev_dependency(&member(Package::staticlib("bundle", ""), "bundle"))
        .dev_dependency(&member(
            Package::staticlib("whole", "use extra as _;"),
            "whole",
        ))
        .file("src/bin/forgetful.rs", MAIN)
        .file("examples/demo.rs", named)
        .file("tests/probe.rs", "use fixture as _;");
    let project = Project::new("workspace", &root);

    let reports = project.reports(&["--workspace"], 1);
    assert_eq!(reports.len(), 5);
    assert_eq!(
        advice(&reports),
        [
            "bundle: extra <- bundle: use extra as _;",
            "forgetful: extra <- forgetful: use extra as _;",
            "shared: extra <- shared: use extra as _;",
        ]
    );
    assert_eq!(project.reports(&["--bin", "suite"], 0).len(), 1);
    assert_eq!(
        advice(&project.reports(&["--example", "demo", "--test", "probe"], 1)),
        [
            "demo: fixture <- demo: use fixture as _;",
            "forgetful: extra <- forgetful: use extra as _;",
            "probe: extra <- probe: use extra as _;",
        ]
    );
}

#[test]
fn it_names_each_entry_of_a_duplicate_key() {
    let source = r#"
        #[linkage::set] static WIDE: linkage::Map<u128, u8>;
        #[linkage::set] static STAGES: linkage::OrderedSet<u8>;
        const KEY: &str = "a\x1b[2J";
        linkage::submit!(framework::COMMANDS, 1, key = KEY);
        linkage::submit!(framework::COMMANDS, 2, key = KEY);
        linkage::submit!(framework::COMMANDS, 3, key = "unique");
        linkage::submit!(WIDE, 1, key = u128::MAX);
        linkage::submit!(WIDE, 2, key = u128::MAX);
        linkage::submit!(STAGES, 1);
        linkage::submit!(STAGES, 2);
    "#;
    let twice = app("twice", source);
    let report = &Project::new("duplicates", &twice).reports(&[], 1)[0];
    let duplicate = &report["duplicates"][0];
    assert_eq!(list(&report["duplicates"]).count(), 2);
    assert_eq!(
        (text(&duplicate["map"]), text(&duplicate["key"])),
        ("framework::COMMANDS", "a\x1b[2J")
    );
    let lines = list(&duplicate["sources"]).map(|source| text(source).rsplit(':').nth(1).unwrap());
    assert_eq!(Vec::from_iter(lines), ["5", "6"]);

    let finished = linkage().args(["check", text(&report["file"])]).finish();
    assert_eq!(finished.status.code(), Some(1), "{finished}");
    for line in [
        r#"framework::COMMANDS has the key "a\u{1b}[2J""#,
        &format!("twice::WIDE has the key {}", u128::MAX),
    ] {
        assert!(finished.stdout.contains(line), "{finished}");
    }
}

#[test]
fn a_build_that_leaves_nothing_to_check_is_an_error() {
    let broken = Project::new(
        "broken",
        &Package::bin("broken", "fn main() { oops }").without_linkage(),
    );
    broken
        .check(&[])
        .assert_tool_error("cannot find value `oops`");
    broken
        .check(&["--", "--no-such-option"])
        .assert_tool_error("cargo failed");
    broken
        .check(&["--", "--manifest-path=absent/Cargo.toml"])
        .assert_tool_error("cargo failed");

    let library = Project::new("library", &Package::lib("lonely", "").without_linkage());
    library
        .check(&[])
        .assert_tool_error("the build made no program");
    linkage()
        .arg("check")
        .env("CARGO", library.0.join("absent"))
        .finish()
        .assert_tool_error("cannot run cargo");
}

#[test]
fn the_build_stays_apart_from_cargo_s_own() {
    let project = Project::new(
        "apart",
        &Package::bin("apart", "fn main() {}").without_linkage(),
    );
    let report = &project.reports(&["--target-dir", "elsewhere"], 0)[0];
    let entries = fs::read_dir(project.0.join("elsewhere")).unwrap();
    assert_eq!(
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name())),
        ["linkage-check"]
    );
    assert!(text(&report["file"]).contains("linkage-check"), "{report}");
}

#[test]
fn a_bad_archive_gets_its_own_message() {
    let program = env!("CARGO_BIN_EXE_linkage");
    let member = |name: &str, size: usize, contents: &[u8]| {
        [
            format!("!<arch>\n{name:16}{:32}{size:<10}`\n", 0).as_bytes(),
            contents,
        ]
        .concat()
    };
    let archive = Artifact::named("libbad.a");
    let check = || {
        linkage()
            .args(["check", program, "--archive"])
            .arg(archive.path())
            .finish()
    };

    check().assert_tool_error("libbad.a: there is no such file");
    for (contents, message) in [
        (Vec::new(), "the file is empty"),
        (b"just some text".to_vec(), "this is not a static library"),
        (b"!<thin>\n".to_vec(), "thin archives cannot be read"),
        (member("a.o/", 100, b"short"), "the file is truncated"),
        (
            member("a.rcgu.o/", 4, b"BC\xc0\xde"),
            "holds only LLVM bitcode",
        ),
    ] {
        fs::write(archive.path(), contents).unwrap();
        check().assert_tool_error(message);
    }
    linkage()
        .args(["check", "--archive", "lib.a"])
        .finish()
        .assert_tool_error("<FILE>");
}

#[test]
fn a_program_that_links_nothing_that_could_read_an_entry_is_not_blamed() {
    let starter = Package::lib(
        "starter",
        "#[linkage::init(unsafe)] fn start() {} #[linkage::linkage(used)] static ID: u8 = 1;",
    );
    let root = app("quiet", "use {my_plugin as _, starter as _};")
        .dependency(&full_plugin())
        .dependency(&starter)
        .file(
            "tests/unrelated.rs",
            "#[test] fn adds() { assert_eq!(1 + 1, 2) }",
        )
        .file(
            "tests/reader.rs",
            "use starter as _; #[test] fn reads() { framework::report() }",
        )
        .file("src/bin/helper.rs", "fn main() {}");
    let reports = Project::new("quiet", &root).reports(&["--all-targets"], 1);
    assert_eq!(
        advice(&reports),
        [
            "helper: my_plugin <- helper: use my_plugin as _;",
            "helper: starter <- helper: use starter as _;",
            "reader: my_plugin <- reader: use my_plugin as _;",
        ]
    );
    // Its summary must not claim that it holds them.
    let unrelated = reports
        .iter()
        .find(|it| text(&it["file"]).contains("/unrelated-"));
    assert_eq!(unrelated.unwrap()["registered"], 0);
    // The helper could not read a set, but it would run an init function.
    let lost = list(
        &reports
            .iter()
            .find(|it| it["missing"][1].is_object())
            .unwrap()["missing"],
    );
    let lost = Vec::from_iter(
        lost.map(|it| json!([it["entries"], it["overrides"], it["init"], it["used"]])),
    );
    assert_eq!(
        lost,
        [
            json!([[], [], ["my_plugin::start"], []]),
            json!([[], [], ["starter::start"], ["starter::ID"]])
        ]
    );
}
