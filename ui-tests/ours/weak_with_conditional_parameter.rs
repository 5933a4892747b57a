#[linkage::linkage(weak)]
fn read(#[cfg(any())] _id: usize, value: &u32) -> u32 {
    *value
}

fn main() {}
