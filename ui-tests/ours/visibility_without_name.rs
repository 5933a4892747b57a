#[linkage::linkage(visibility = "hidden")]
extern "C" fn entry() {}

fn main() {}
