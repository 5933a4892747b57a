#[linkage::linkage(align = 64)]
const fn one() -> u32 {
    1
}

fn main() {}
