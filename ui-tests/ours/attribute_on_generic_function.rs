#[linkage::linkage(used)]
fn first<'a, T>(items: &'a [T]) -> &'a T {
    &items[0]
}

fn main() {}
