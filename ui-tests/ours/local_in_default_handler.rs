#[linkage::handler(default)]
fn unexpected(#[local(0)] _count: &mut u32) {}

fn main() {}
