linkage::submit!();

fn main() {}
