//! Weak defaults, named for the crate that overrides them.

#[linkage::linkage(weak)]
pub fn for_storage(blocks: u32) -> u32 {
    blocks
}

#[linkage::linkage(weak)]
pub fn for_app() -> &'static str {
    "default"
}

#[linkage::linkage(weak)]
pub fn for_nobody() -> &'static str {
    "default"
}

#[linkage::linkage(weak)]
pub static FOR_NETWORK: u32 = 9600;

#[linkage::linkage(weak)]
pub static FOR_APP: &str = "default";

#[linkage::linkage(weak)]
pub static FOR_NOBODY: u32 = 3;

#[linkage::required]
pub fn from_app(number: u32) -> u32;

#[linkage::required]
pub static FROM_STORAGE: &str;

/// Uses the defaults from their own crate, where the optimiser can see them.
pub fn print_as_seen_here() {
    shell::println!(
        "weak functions in framework: {} {} {}",
        for_storage(2),
        for_app(),
        for_nobody()
    );
    shell::println!("weak statics in framework: {FOR_NETWORK} {FOR_APP} {FOR_NOBODY}");
    shell::println!(
        "required items in framework: {} {FROM_STORAGE}",
        from_app(20)
    );
}
