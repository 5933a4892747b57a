struct Config {
    #[linkage::linkage(used)]
    depth: u32,
}

fn main() {}
