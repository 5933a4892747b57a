#[linkage::set]
static NUMBERS: linkage::Set<u8>;

#[linkage::init(unsafe, after = NUMBERS)]
fn start() {}

fn main() {}
