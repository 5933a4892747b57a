#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::entry(NUMBERS)]
#[linkage::linkage(align = 64)]
static ONE: u8 = 1;

#[linkage::linkage(align = 64)]
#[linkage::entry(NUMBERS)]
static TWO: u8 = 2;

fn main() {}
