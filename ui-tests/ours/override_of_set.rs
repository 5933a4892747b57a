#[linkage::set]
static TESTS: linkage::Set<u8>;

#[linkage::overrides(TESTS)]
fn sleep() {}

fn main() {}
