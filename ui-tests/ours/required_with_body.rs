#[linkage::required]
fn now() -> u64 {
    0
}

#[linkage::required]
static LIMIT: u8 = 1;

fn main() {}
