struct Queue<T>(T);

impl<T> Queue<T> {
    #[linkage::linkage(section = "fast")]
    fn capacity() -> usize {
        8
    }
}

fn main() {}
