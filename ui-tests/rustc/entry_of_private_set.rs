mod framework {
    #[linkage::set]
    static NUMBERS: linkage::Set<u8>;
}

linkage::submit!(framework::NUMBERS, 1);

fn main() {}
