#[derive(linkage::Describe)]
struct Test {
    #[describe(skpi)]
    id: u32,
}

fn main() {}
