#[linkage::linkage(weak)]
static LIMIT: u32 = 1;

#[linkage::overrides(LIMIT)]
#[deprecated]
static HIGHER: u32 = 2;

fn main() {}
