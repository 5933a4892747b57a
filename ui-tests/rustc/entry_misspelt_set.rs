#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::entry(NUMBER)]
static ONE: u8 = 1;

fn main() {}
