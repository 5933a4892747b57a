#[linkage::linkage(unsafe, name = "value")]
#[unsafe(no_mangle)]
static VALUE: u32 = 1;

fn main() {}
