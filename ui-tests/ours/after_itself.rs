#[linkage::init(unsafe, after = start)]
fn start() {}

fn main() {}
