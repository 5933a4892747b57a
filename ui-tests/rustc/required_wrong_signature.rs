#[linkage::required]
fn now() -> u64;

#[linkage::overrides(now)]
fn timer() -> u32 {
    0
}

fn main() {}
