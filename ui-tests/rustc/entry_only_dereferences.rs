#[linkage::set]
static NUMBERS: linkage::OrderedSet<u8>;

#[linkage::entry(NUMBERS)]
static ONE: &u8 = &1;

fn main() {}
