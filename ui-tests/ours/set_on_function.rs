#[linkage::set]
fn tests() {}

fn main() {}
