#[linkage::set]
static mut TESTS: linkage::Set<u8>;

fn main() {}
