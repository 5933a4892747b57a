#[linkage::linkage(generic)]
fn nowhere<T>(_: T) {}

#[linkage::linkage(section = "hot", generic, used)]
fn kept<T>(_: T) {}

#[linkage::linkage(section = "hot", generic)]
#[inline]
fn inlined<T>(_: T) {}

#[linkage::linkage(section = "hot", generic)]
static VALUE: u8 = 1;

fn main() {}
