#[linkage::set]
static HOOKS: linkage::Set<fn(&str)>;

#[linkage::entry(HOOKS)]
static KEEP: fn(&'static str) = |_| {};

fn main() {}
