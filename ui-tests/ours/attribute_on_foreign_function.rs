unsafe extern "C" {
    #[linkage::linkage(used)]
    fn abort();
}

fn main() {}
