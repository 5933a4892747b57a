#[linkage::handler]
fn tick() {}

fn main() {}
