#[linkage::set]
static PORTS: linkage::Map<&str, u16>;

#[linkage::entry(PORTS, key = 80)]
static HTTP: u16 = 80;

fn main() {}
