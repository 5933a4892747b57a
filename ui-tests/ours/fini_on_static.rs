#[linkage::fini(unsafe)]
static TABLE: std::sync::LazyLock<u8> = std::sync::LazyLock::new(|| 1);

fn main() {}
