#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::entry(NUMBERS)]
static ONE: u64 = 1;

fn main() {}
