#[linkage::linkage(used)]
#[track_caller]
fn report() {}

fn main() {}
