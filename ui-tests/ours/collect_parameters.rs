struct Flag;
linkage::collect!(Flag, order = 1);

struct Route;
linkage::collect!(Route, key);

fn main() {}
