#[linkage::init(unsafe, priority = 65536)]
fn start() {}

fn main() {}
