#[derive(linkage::Describe)]
enum Never {}

fn main() {}
