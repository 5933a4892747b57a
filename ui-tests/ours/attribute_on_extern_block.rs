#[linkage::linkage(used)]
unsafe extern "C" {}

fn main() {}
