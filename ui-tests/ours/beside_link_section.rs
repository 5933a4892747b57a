#[linkage::linkage(section = "one")]
#[unsafe(link_section = "two")]
static VALUE: u32 = 1;

fn main() {}
