#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::entry(NUMBERS)]
#[linkage::entry(NUMBERS)]
static ONE: u8 = 1;

fn main() {}
