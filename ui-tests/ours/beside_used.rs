#[linkage::linkage(used)]
#[used]
static VALUE: u32 = 1;

fn main() {}
