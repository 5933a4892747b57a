#[linkage::init(unsafe)]
async fn start() {}

fn main() {}
