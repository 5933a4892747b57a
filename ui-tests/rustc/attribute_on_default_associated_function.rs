trait Device {
    #[linkage::linkage(section = "fast")]
    fn reset() {}
}

fn main() {}
