#[linkage::linkage(weak)]
#[track_caller]
fn hook() {}

fn main() {}
