#[linkage::handler(default)]
static TICK: u8 = 1;

fn main() {}
