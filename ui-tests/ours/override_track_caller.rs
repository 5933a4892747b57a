#[linkage::linkage(weak)]
fn on_idle() {}

#[linkage::overrides(on_idle)]
#[track_caller]
fn sleep() {}

fn main() {}
