struct Queue;

impl Queue {
    #[linkage::linkage(used)]
    fn capacity() -> usize {
        8
    }
}

fn main() {}
