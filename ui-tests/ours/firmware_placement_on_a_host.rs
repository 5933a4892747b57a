#[linkage::linkage(ram)]
fn erase() {}

#[linkage::linkage(noinit)]
static mut BOOTS: core::mem::MaybeUninit<u32> = core::mem::MaybeUninit::uninit();

fn main() {}
