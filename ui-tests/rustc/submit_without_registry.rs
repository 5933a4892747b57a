#[linkage::set]
static NUMBERS: linkage::Set<u8>;

struct Flag;

linkage::submit!(Flag);
linkage::submit!(NUMBERS);

fn main() {}
