#[linkage::linkage(used, crate = "framework")]
static VALUE: u32 = 1;

fn main() {}
