#[linkage::init(unsafe)]
unsafe fn start() {}

fn main() {}
