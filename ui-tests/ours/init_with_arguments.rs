#[linkage::init(unsafe)]
fn start(_count: i32) {}

fn main() {}
