#[linkage::linkage(used)]
fn show(_value: impl Copy) {}

fn main() {}
