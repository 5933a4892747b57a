#[linkage::linkage(section)]
static VALUE: u32 = 1;

fn main() {}
