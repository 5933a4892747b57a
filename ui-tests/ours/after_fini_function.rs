#[linkage::fini(unsafe)]
fn stop() {}

#[linkage::init(unsafe, after = stop)]
fn start() {}

fn main() {}
