fn compute() -> u32 {
    1
}

#[linkage::linkage(used)]
static VALUE: u32 = compute();

fn main() {}
