#[linkage::linkage(used)]
#[linkage::linkage(align = 8)]
static VALUE: u32 = 1;

fn main() {}
