#[linkage::set]
static PORTS: linkage::Map<&str, u16>;

#[linkage::entry(PORTS)]
static HTTP: u16 = 80;

fn main() {}
