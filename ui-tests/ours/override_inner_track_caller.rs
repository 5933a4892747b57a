#[linkage::linkage(weak)]
fn on_idle() {}

#[linkage::overrides(on_idle)]
fn sleep() {
    #![r#track_caller]
}

fn main() {}
