#[linkage::linkage(section = ".ldata.rel.ro")]
static mut VALUE: u32 = 1;

fn main() {}
