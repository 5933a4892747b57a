#[linkage::set]
static PORTS: linkage::Map<&str, u16>;

#[linkage::entry(PORTS, kye = "http")]
static HTTP: u16 = 80;

fn main() {}
