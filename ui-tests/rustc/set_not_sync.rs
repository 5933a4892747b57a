#[linkage::set]
static CELLS: linkage::Set<std::cell::Cell<u8>>;

fn main() {}
