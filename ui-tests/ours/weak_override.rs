#[linkage::linkage(weak)]
static LIMIT: u32 = 1;

#[linkage::linkage(weak)]
#[linkage::overrides(LIMIT)]
static HIGHER: u32 = 2;

fn main() {}
