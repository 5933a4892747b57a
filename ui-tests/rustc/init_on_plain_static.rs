#[linkage::init(unsafe)]
static START: u8 = 1;

fn main() {}
