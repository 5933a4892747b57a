#[derive(linkage::Describe)]
enum Shape {
    Point,
    Circle(u32),
}

fn main() {}
