struct Marker;

#[linkage::set]
static MARKERS: linkage::Set<Marker>;

linkage::submit!(MARKERS, Marker);

fn main() {}
