struct Queue;

#[linkage::linkage]
impl Queue {
    #[linkage::linkage(align = 64, section = "fast")]
    fn clear(&self) {}
}

fn main() {}
