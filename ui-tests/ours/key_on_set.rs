#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::entry(NUMBERS, key = "one")]
static ONE: u8 = 1;

fn main() {
    let _ = ONE;
}
