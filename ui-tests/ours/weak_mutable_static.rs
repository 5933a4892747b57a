#[linkage::linkage(weak)]
static mut VALUE: u32 = 1;

fn main() {}
