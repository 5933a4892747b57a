#[linkage::set]
static HOOKS: linkage::Set<fn(&Queue)>;

struct Queue;

impl Queue {
    #[linkage::entry(HOOKS)]
    fn clear(&self) {}
}

fn main() {}
