#[linkage::linkage(section = ".noinit")]
static mut VALUE: u32 = 1;

fn main() {}
