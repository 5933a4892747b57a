#[linkage::set(section = "commands")]
static COMMANDS: linkage::Set<u8>;

fn main() {}
