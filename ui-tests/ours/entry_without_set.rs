#[linkage::entry]
static ONE: u8 = 1;

fn main() {}
