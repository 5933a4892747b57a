#[linkage::required]
fn generic<T>(value: T);

#[linkage::required]
const fn constant();

#[linkage::required]
static mut COUNT: u8;

#[linkage::required]
#[linkage::linkage(used)]
fn placed();

fn main() {}
