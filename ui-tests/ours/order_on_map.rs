#[linkage::set]
static PORTS: linkage::Map<&str, u16>;

#[linkage::entry(PORTS, order = 1)]
static HTTP: u16 = 80;

fn main() {}
