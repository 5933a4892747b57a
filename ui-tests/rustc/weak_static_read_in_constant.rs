#[linkage::linkage(weak)]
static LIMIT: u32 = 1;

static DOUBLE: u32 = LIMIT * 2;

fn main() {}
