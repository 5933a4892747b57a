type Stages = linkage::OrderedSet<u8>;

#[linkage::set]
static STAGES: Stages;

fn main() {}
