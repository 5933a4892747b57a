use std::sync::atomic::AtomicU32;

#[linkage::linkage(section = ".rodata.params")]
static VALUE: AtomicU32 = AtomicU32::new(1);

fn main() {}
