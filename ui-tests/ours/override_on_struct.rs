#[linkage::overrides(on_idle)]
struct Sleep;

fn main() {}
