linkage::submit!(1 + 2, 3);

fn main() {}
