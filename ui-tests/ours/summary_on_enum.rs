#[derive(linkage::Describe)]
#[describe(summary = "a colour")]
enum Colour {
    Red,
}

fn main() {}
