#[linkage::set]
static HOOKS: linkage::Set<fn()>;

#[linkage::entry(HOOKS)]
fn hook<T>() {}

fn main() {}
