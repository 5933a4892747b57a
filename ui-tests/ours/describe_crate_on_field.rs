#[derive(linkage::Describe)]
struct Test {
    #[describe(crate = linkage)]
    id: u32,
}

fn main() {}
