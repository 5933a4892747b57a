struct Local(std::cell::Cell<u8>);
linkage::collect!(Local);

fn main() {}
