#[linkage::linkage(unsafe)]
static VALUE: u32 = 1;

fn main() {}
