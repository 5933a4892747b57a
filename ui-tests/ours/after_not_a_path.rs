#[linkage::init(unsafe, after = [one, two])]
fn start() {}

fn main() {}
