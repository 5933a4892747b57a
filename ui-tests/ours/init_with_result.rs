#[linkage::init(unsafe)]
fn start() -> bool {
    true
}

fn main() {}
