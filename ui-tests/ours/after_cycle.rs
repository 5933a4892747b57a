#[linkage::init(unsafe, after = other::metrics)]
fn logging() {}

#[linkage::init(unsafe, after = logging)]
fn network() {}

mod other {
    #[linkage::init(unsafe, after = super::network)]
    pub fn metrics() {}
}

fn main() {}
