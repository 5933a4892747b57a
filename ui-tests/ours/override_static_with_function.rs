#[linkage::linkage(weak)]
static LIMIT: u32 = 1;

#[linkage::overrides(LIMIT)]
fn limit() -> u32 {
    2
}

fn main() {}
