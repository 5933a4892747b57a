#[linkage::linkage(weak)]
static LIMIT: u32 = 1;

#[linkage::overrides(LIMIT)]
static mut HIGHER: u32 = 2;

fn main() {}
