#[linkage::linkage(align = 64)]
#[inline]
fn run() {}

fn main() {}
