mod library {
    pub fn on_idle() {}
}

#[linkage::overrides(library::on_idle)]
fn sleep() {}

fn main() {}
