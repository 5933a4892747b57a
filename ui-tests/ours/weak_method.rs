struct Queue;

impl Queue {
    #[linkage::linkage(weak)]
    fn clear(&self) {}
}

fn main() {}
