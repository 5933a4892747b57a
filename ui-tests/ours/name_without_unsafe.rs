#[linkage::linkage(name = "entry")]
extern "C" fn entry() {}

fn main() {}
