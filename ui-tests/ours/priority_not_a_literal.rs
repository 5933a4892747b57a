const EARLY: u16 = 200;

#[linkage::init(unsafe, priority = EARLY)]
fn start() {}

fn main() {}
