trait Device {
    #[linkage::linkage(section = "fast")]
    fn reset(&self) {}
}

fn main() {}
