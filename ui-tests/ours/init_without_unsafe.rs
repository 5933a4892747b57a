#[linkage::init]
fn start() {}

#[linkage::init(unsafe, after = start)]
fn later() {}

fn main() {}
