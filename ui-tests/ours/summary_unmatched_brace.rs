#[derive(linkage::Describe)]
#[describe(summary = "{id")]
struct Test {
    id: u32,
}

fn main() {}
