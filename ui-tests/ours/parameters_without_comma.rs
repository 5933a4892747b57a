#[linkage::linkage(used weak)]
static VALUE: u32 = 1;

fn main() {}
