#[linkage::linkage(used)]
struct Config;

fn main() {}
