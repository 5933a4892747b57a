#[linkage::set]
static BLOBS: linkage::Set<&[u8]>;

#[linkage::entry(BLOBS)]
static ABC: &[u8; 3] = b"abc";

fn main() {}
