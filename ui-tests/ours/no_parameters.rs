#[linkage::linkage]
static VALUE: u32 = 1;

fn main() {}
