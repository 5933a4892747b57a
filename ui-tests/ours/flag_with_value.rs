#[linkage::linkage(used = true)]
static VALUE: u32 = 1;

fn main() {}
