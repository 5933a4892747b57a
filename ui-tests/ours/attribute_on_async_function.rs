#[linkage::linkage(used)]
async fn poll() {}

fn main() {}
