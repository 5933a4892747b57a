#[linkage::linkage(used)]
thread_local! {
    static DEPTH: u32 = 0;
}

fn main() {}
