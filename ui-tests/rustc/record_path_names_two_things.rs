mod wide {
    #[linkage::set]
    pub static NUMBERS: linkage::OrderedSet<u64>;
}

mod narrow {
    #[linkage::set]
    pub static NUMBERS: linkage::OrderedSet<u8>;
}

use wide::*;
#[allow(non_camel_case_types)]
type NUMBERS = narrow::NUMBERS;

#[linkage::entry(NUMBERS)]
static ONE: u8 = 1;

fn main() {}
