#[linkage::set]
static NUMBERS: linkage::Set<u8>;

fn compute() -> u8 {
    1
}

#[linkage::entry(NUMBERS)]
static ONE: u8 = compute();

fn main() {}
