thread_local! {
    #[linkage::linkage(used)]
    static DEPTH: u32 = 0;
}

fn main() {}
