#[linkage::linkage(used)]
const LIMIT: u32 = 1;

fn main() {
    let _ = LIMIT;
}
