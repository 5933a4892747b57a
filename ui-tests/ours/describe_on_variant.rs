#[derive(linkage::Describe)]
enum Colour {
    #[describe(skip)]
    Red,
}

fn main() {}
