linkage::submit!(1 + 2);

fn main() {}
