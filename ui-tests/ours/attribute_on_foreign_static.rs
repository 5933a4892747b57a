unsafe extern "C" {
    #[linkage::linkage(used)]
    static errno: i32;
}

fn main() {}
