#[linkage::linkage(section = ".rodata.params")]
static mut VALUE: u32 = 1;

fn main() {}
