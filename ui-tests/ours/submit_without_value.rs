#[linkage::set]
static NUMBERS: linkage::Set<u8>;

linkage::submit!(NUMBERS);

fn main() {}
