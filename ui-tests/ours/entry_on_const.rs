#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::entry(NUMBERS)]
const ONE: u8 = 1;

fn main() {}
