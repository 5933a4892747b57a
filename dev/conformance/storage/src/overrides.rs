#[linkage::overrides(framework::defaults::for_storage)]
fn bytes_in(blocks: u32) -> u32 {
    blocks * 512
}

#[linkage::overrides(framework::defaults::FROM_STORAGE)]
static SUPPLIED: &str = "supplied";
