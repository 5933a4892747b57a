#[linkage::set]
static WEIGHTS: linkage::Map<f32, u8>;

fn main() {}
