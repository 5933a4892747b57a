#[linkage::linkage(unsafe, name = "plugin entry")]
extern "C" fn entry() {}

fn main() {}
