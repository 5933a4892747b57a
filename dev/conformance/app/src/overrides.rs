use core::hint::black_box;

use framework::defaults::*;
use shell::println;

#[linkage::overrides(for_app)]
fn greeting() -> &'static str {
    "app"
}

#[linkage::overrides(FOR_APP)]
static NAME: &str = "app";

#[linkage::overrides(from_app)]
fn successor(number: u32) -> u32 {
    number + 1
}

pub fn print() {
    print_as_seen_here();
    println!(
        "weak functions in app: {} {} {}",
        for_storage(2),
        for_app(),
        for_nobody()
    );
    println!("weak statics in app: {FOR_NETWORK} {FOR_APP} {FOR_NOBODY}");
    let pointer: fn(u32) -> u32 = black_box(for_storage);
    println!("weak function through a pointer: {}", pointer(3));
}
