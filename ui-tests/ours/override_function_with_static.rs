#[linkage::linkage(weak)]
fn on_idle() {}

#[linkage::overrides(on_idle)]
static SLEEP: fn() = || {};

fn main() {
    SLEEP();
}
