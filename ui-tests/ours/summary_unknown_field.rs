#[derive(linkage::Describe)]
#[describe(summary = "{id}: {nmae}")]
struct Test {
    id: u32,
    name: &'static str,
}

fn main() {}
