fn run() {
    #[linkage::linkage(used)]
    let _depth = 0;
}

fn main() {}
