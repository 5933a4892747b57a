#[linkage::linkage(section = params)]
static VALUE: u32 = 1;

fn main() {}
