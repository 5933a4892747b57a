#[linkage::linkage(used)]
fn size<const N: usize>() -> usize {
    N
}

fn main() {}
