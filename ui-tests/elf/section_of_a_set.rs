#[linkage::linkage(section = "linkage_0123456789_data")]
static INTRUDER: u8 = 1;

fn main() {}
