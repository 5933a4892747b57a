#[linkage::init(unsafe)]
#[linkage::init(unsafe, priority = 200)]
fn start() {}

fn main() {}
