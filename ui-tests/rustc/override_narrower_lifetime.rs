#[linkage::linkage(weak)]
fn on_message(_text: &str) {}

#[linkage::overrides(on_message)]
fn keep(_text: &'static str) {}

fn main() {}
