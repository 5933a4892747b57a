#[derive(linkage::Describe)]
struct Test {
    name: String,
}

fn main() {}
