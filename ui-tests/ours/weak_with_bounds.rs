#[linkage::linkage(weak)]
fn hook<'a, 'b: 'a>(_one: &'a str, _other: &'b str) {}

fn main() {}
