struct Flag;
linkage::collect!(Flag);

struct Route;
linkage::collect!(Route, key = &'static str);

linkage::submit!(Flag, key = "verbose");
linkage::submit!(Route);
linkage::submit!(Route, key = 404);

fn main() {}
