#[linkage::linkage(weak)]
fn hook() -> impl Copy {}

fn main() {}
