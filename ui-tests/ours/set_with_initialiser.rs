#[linkage::set]
static TESTS: linkage::Set<u8> = [..];

linkage::submit!(TESTS, 1);

fn main() {}
