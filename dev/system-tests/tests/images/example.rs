//! The example that docs/plugins.md shows.

use linkage_testkit::{Build, Run, repository};

#[test]
fn the_host_runs_both_plugins_commands_as_the_docs_show() {
    let [host, greeter, counter] = ["host", "greeter", "counter"]
        .map(|package| Build::of_folder(&format!("examples/plugins/{package}")).build());
    let printed = host
        .command()
        .args([greeter.path(), counter.path()])
        .succeed()
        .stdout;

    assert!(
        printed.contains("Hello, Ada!") && printed.contains("Ada has 3 letters"),
        "{printed}"
    );
    let docs = std::fs::read_to_string(repository().join("docs/plugins.md")).unwrap();
    assert!(
        docs.contains(&printed),
        "docs/plugins.md should show:\n{printed}"
    );
}
