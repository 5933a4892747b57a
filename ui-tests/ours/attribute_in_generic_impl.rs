struct Queue<T>(T);

#[linkage::linkage]
impl<T> Queue<T> {
    #[linkage::linkage(used)]
    fn clear(&self) {}
}

fn main() {}
