#[linkage::linkage(weak)]
fn on_idle() {}

#[linkage::handler(on_idle)]
fn tick() {}

fn main() {}
