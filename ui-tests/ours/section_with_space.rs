#[linkage::linkage(section = "boot params")]
static VALUE: u32 = 1;

fn main() {}
