#[linkage::linkage(align = 48)]
static VALUE: u32 = 1;

fn main() {}
