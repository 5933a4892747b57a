#[linkage::linkage(weak)]
fn sum() {
    #![target_feature(enable = "aes")]
}

fn main() {}
