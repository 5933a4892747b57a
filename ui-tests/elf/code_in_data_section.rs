#[linkage::linkage(section = ".data.fast")]
fn run() {}

fn main() {}
