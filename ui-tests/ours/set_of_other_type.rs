#[linkage::set]
static TESTS: [u8];

fn main() {}
