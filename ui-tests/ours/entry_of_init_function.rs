#[linkage::init(unsafe)]
fn start() {}

#[linkage::entry(start)]
static ONE: u8 = 1;

fn main() {}
