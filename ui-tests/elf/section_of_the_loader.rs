#[linkage::linkage(section = ".init_array.00100")]
static CONSTRUCTOR: u64 = 1;

#[linkage::linkage(section = ".ctors")]
static OLD_CONSTRUCTOR: u64 = 1;

#[linkage::linkage(section = ".tdata")]
static PER_THREAD: u64 = 1;

#[linkage::linkage(section = ".got")]
static ADDRESS: u64 = 1;

fn main() {}
