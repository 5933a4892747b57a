struct Log;

impl Log {
    #[linkage::init(unsafe)]
    fn start() {}
}

fn main() {}
