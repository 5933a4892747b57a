trait Device {
    fn reset();
}

impl Device for u8 {
    #[linkage::linkage(section = "fast")]
    fn reset() {}
}

fn main() {}
