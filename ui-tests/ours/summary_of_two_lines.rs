#[derive(linkage::Describe)]
#[describe(summary = "test\n{id}")]
struct Test {
    id: u32,
}

fn main() {}
