#[linkage::set]
static HOOKS: linkage::Set<fn()>;

struct Queue;

impl Queue {
    #[linkage::entry(HOOKS)]
    fn reset() {}
}

fn main() {}
