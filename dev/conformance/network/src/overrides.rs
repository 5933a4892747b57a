#[linkage::overrides(framework::defaults::FOR_NETWORK)]
static BAUD_RATE: u32 = 115_200;
