struct Queue;

impl Queue {
    #[linkage::linkage(used)]
    fn clear(&self) {}
}

fn main() {}
