#[linkage::linkage(unsafe, name = "entry", visibility = "private")]
extern "C" fn entry() {}

fn main() {}
