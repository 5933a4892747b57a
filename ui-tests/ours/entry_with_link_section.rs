#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::entry(NUMBERS)]
#[unsafe(link_section = "other")]
static ONE: u8 = 1;

fn main() {}
