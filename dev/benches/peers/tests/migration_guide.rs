//! The other crates' code in `docs/migrating.md` is real.

use std::process::Command;

const GUIDE: &str = include_str!("../../../../docs/migrating.md");

#[test]
fn each_ignored_block_is_an_example_that_runs() {
    let blocks = GUIDE.split("```rust,ignore\n").skip(1);
    let blocks = blocks.map(|rest| rest.split_once("```").unwrap().0);
    let examples = [
        ("inventory", include_str!("../examples/inventory.rs")),
        ("linkme", include_str!("../examples/linkme.rs")),
        ("ctor", include_str!("../examples/ctor.rs")),
    ];
    assert_eq!(Vec::from_iter(blocks), examples.map(|(_, source)| source));

    for (name, _) in examples {
        let run = Command::new(env!("CARGO"))
            .args(["run", "--quiet", "--example", name])
            .status();
        assert!(run.unwrap().success(), "{name}");
    }
}
