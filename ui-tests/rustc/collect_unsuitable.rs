struct Twice;
linkage::collect!(Twice);
linkage::collect!(Twice);

linkage::collect!(u8);

fn main() {}
