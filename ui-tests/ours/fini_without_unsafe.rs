#[linkage::fini(priority = 200)]
fn stop() {}

fn main() {}
