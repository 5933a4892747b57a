#[linkage::linkage(weak)]
const fn hook() {}

fn main() {}
