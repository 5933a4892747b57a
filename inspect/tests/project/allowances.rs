//! Findings that a manifest accepts.

use std::fs;

use linkage_testkit::{Finished, Package};

use crate::support::*;

/// Two programs that lack a plugin. The first also has a duplicate key.
struct Forgetful {
    project: Project,
    manifest: String,
}

impl Forgetful {
    fn new(name: &str) -> Self {
        let twice = r#"const KEY: &str = "a"; linkage::submit!(framework::COMMANDS, 1, key = KEY);
            linkage::submit!(framework::COMMANDS, 2, key = KEY);"#;
        let root = app(name, twice)
            .dependency(&full_plugin())
            .file(&format!("src/bin/{name}-tool.rs"), MAIN);
        let project = Project::new(name, &root);
        let manifest = fs::read_to_string(project.0.join("Cargo.toml")).unwrap();
        Self { project, manifest }
    }

    fn check(&self, tables: &str, arguments: &[&str]) -> Finished {
        fs::write(
            self.project.0.join("Cargo.toml"),
            format!("{}\n{tables}", self.manifest),
        )
        .unwrap();
        self.project.check(arguments)
    }

    fn allowing(&self, lines: &str, arguments: &[&str]) -> Finished {
        self.check(
            &format!("[package.metadata.linkage]\nallow = [\n{lines}\n]"),
            arguments,
        )
    }
}

fn offered(finished: &Finished) -> Vec<&str> {
    finished
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("    allow: "))
        .collect()
}

#[test]
fn each_finding_prints_the_line_that_allows_it_and_no_other() {
    let project = Forgetful::new("lenient");
    let first = project.check("", &[]);
    let lines = offered(&first);
    assert_eq!(lines.len(), 3, "{first}");
    for line in &lines {
        let finished = project.allowing(line, &[]);
        assert_eq!(finished.status.code(), Some(1), "{finished}");
        assert_eq!(
            offered(&finished),
            Vec::from_iter(lines.iter().copied().filter(|other| other != line))
        );
    }
    for table in ["package", "workspace"] {
        let finished = project.check(
            &format!("[{table}.metadata.linkage]\nallow = [{}]", lines.concat()),
            &[],
        );
        assert!(
            finished.status.success() && !finished.stderr.contains("matches no"),
            "{finished}"
        );
        assert!(
            finished.stdout.contains("no findings but 2 allowed"),
            "{finished}"
        );
    }

    let file = project.project.reports(&["--bin=lenient"], 0).remove(0)["file"].take();
    assert!(project.allowing(lines[1], &[text(&file)]).status.success());
    assert_eq!(
        project.allowing(lines[0], &[text(&file)]).status.code(),
        Some(1)
    );
}

#[test]
fn an_allowance_may_be_by_crate_set_or_target() {
    let project = Forgetful::new("choosy");
    let left = |line| project.allowing(line, &[]).stdout;
    let by_set = left("{ set = 'framework::PLUG*' }");
    assert!(
        !by_set.contains("PLUGINS") && by_set.contains("1 entry of framework::COMMANDS"),
        "{by_set}"
    );
    let by_crate = left("{ crate = 'my-plugin' }");
    assert!(
        !by_crate.contains("missing from") && by_crate.contains("more than once"),
        "{by_crate}"
    );
    let by_target = left("{ target = '*-tool' }");
    assert!(
        by_target.contains("no findings but 1 allowed") && by_target.contains("missing from"),
        "{by_target}"
    );
}

#[test]
fn a_package_s_allowances_are_for_its_own_targets() {
    let allowing = "[package.metadata.linkage]\nallow = [{ crate = 'extra' }]";
    let member = app("excused", "")
        .folder("blamed-0.1.0/excused")
        .dependency(&plugin("extra"))
        .manifest(allowing);
    let root = app("blamed", "")
        .dependency(&plugin("extra"))
        .dev_dependency(&member);
    let reports = Project::new("members", &root).reports(&["--workspace"], 1);
    assert_eq!(
        advice(&reports),
        ["blamed: extra <- blamed: use extra as _;"]
    );
    assert_eq!(reports[1]["allowed"], 1);
}

#[test]
fn an_allowance_that_matches_nothing_is_reported() {
    let lines = "{ target = 'stale' }, { target = 'stale-tool' }, { crate = 'gone' }, { target = 'renamed' }";
    let finished = Forgetful::new("stale").allowing(lines, &["--", "--bin=stale"]);
    let warnings = finished
        .stderr
        .lines()
        .filter(|line| line.ends_with("matches no finding"));
    let warnings = Vec::from_iter(warnings.map(|line| line.split('`').nth(1).unwrap()));
    assert_eq!(
        warnings,
        [r#"{ crate = "gone" }"#, r#"{ target = "renamed" }"#],
        "{finished}"
    );
    assert!(finished.status.success(), "{finished}");
}

#[test]
fn a_mistake_in_an_allowance_is_an_error_before_anything_is_built() {
    for (table, message) in [
        ("alow = []", "unknown field `alow`, expected `allow`"),
        (
            "allow = [{ crates = 'a' }]",
            "unknown field `crates`, expected one of `finding`, `crate`, `set`",
        ),
        (
            "allow = [{ finding = 'unnamed' }]",
            "unknown variant `unnamed`, expected one of `never_named`",
        ),
        ("allow = ['plugin']", "expected a table such as"),
        ("allow = [{}]", "would allow everything"),
        ("allow = [{ set = '[a' }]", "unclosed character class"),
    ] {
        let root = Package::bin("mistaken", "not Rust")
            .manifest(&format!("[package.metadata.linkage]\n{table}"));
        let finished = Project::new("mistaken", &root).check(&[]);
        finished.assert_tool_error(message);
        finished.assert_tool_error("Cargo.toml, [package.metadata.linkage]: ");
    }
}
