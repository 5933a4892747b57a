fn plain() {}

#[linkage::init(unsafe, after = plain)]
fn start() {}

fn main() {}
