#[linkage::set(unsafe, section = "commands")]
static COMMANDS: linkage::Map<u8, u8>;

fn main() {}
