#[linkage::linkage(weak)]
fn on_idle(_ticks: u32) {}

#[linkage::overrides(on_idle)]
fn sleep(_ticks: u64) {}

fn main() {}
