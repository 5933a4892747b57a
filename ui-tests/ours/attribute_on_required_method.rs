trait Device {
    #[linkage::linkage(used)]
    fn reset(&self);
}

fn main() {}
