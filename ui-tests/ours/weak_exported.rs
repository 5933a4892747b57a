#[linkage::linkage(unsafe, weak, name = "hook", visibility = "protected")]
extern "C" fn hook() {}

fn main() {}
