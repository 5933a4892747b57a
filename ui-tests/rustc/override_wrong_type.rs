#[linkage::linkage(weak)]
static LIMIT: u32 = 1;

#[linkage::overrides(LIMIT)]
static HIGHER: u8 = 2;

fn main() {}
