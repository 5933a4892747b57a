#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::entry(NUMBERS, order = 1)]
static ONE: u8 = 1;

fn main() {}
