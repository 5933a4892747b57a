#[linkage::linkage(weak, align = 64)]
static VALUE: u32 = 1;

fn main() {}
