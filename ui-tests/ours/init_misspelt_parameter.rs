#[linkage::init(unsafe, prio = 200)]
fn start() {}

fn main() {}
