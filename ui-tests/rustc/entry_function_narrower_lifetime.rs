#[linkage::set]
static HOOKS: linkage::Set<fn(&str)>;

#[linkage::entry(HOOKS)]
fn keep(_text: &'static str) {}

fn main() {}
