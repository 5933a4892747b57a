mod library {
    #[linkage::linkage(weak)]
    pub fn on_idle() {}
}

#[linkage::overrides(library::on_idel)]
fn sleep() {}

fn main() {}
