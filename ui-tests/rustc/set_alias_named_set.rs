type Set<T> = linkage::Set<(T, T)>;

#[linkage::set]
static PAIRS: Set<u8>;

fn main() {}
