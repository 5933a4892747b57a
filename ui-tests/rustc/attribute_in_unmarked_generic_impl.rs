struct Queue<T>(T);

impl<T> Queue<T> {
    #[linkage::linkage(section = "fast")]
    fn clear(&self) {}
}

fn main() {}
