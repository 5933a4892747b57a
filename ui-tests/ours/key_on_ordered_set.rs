#[linkage::set]
static STAGES: linkage::OrderedSet<u8>;

linkage::submit!(STAGES, 1, key = "one");

fn main() {}
