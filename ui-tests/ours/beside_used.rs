#[linkage::linkage(align = 64)]
#[used]
static VALUE: u32 = 1;

fn main() {}
