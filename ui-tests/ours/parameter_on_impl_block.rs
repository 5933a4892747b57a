struct Queue;

#[linkage::linkage(used)]
impl Queue {}

fn main() {}
