#[linkage::linkage(section = "__DATA,__params")]
static VALUE: u32 = 1;

fn main() {}
