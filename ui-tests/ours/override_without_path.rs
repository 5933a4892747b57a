#[linkage::overrides]
fn sleep() {}

fn main() {}
