#[linkage::linkage(section = ".text.boot")]
static VALUE: u32 = 1;

fn main() {}
