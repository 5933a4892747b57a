#[linkage::linkage(weak)]
fn on_idle() {}

#[linkage::overrides(on_idle)]
unsafe fn sleep() {}

fn main() {}
