#[linkage::linkage(secton = "params")]
static VALUE: u32 = 1;

fn main() {
    let _ = VALUE;
}
