//! Prints each item's number, marker, address, and distance from `ANCHOR`. The test appends `addresses`.

use std::hint::black_box;
use std::{mem, slice, str};

static ANCHOR: &str = "ANCHOR_TEXT";

fn main() {
    let anchor = black_box(ANCHOR).as_ptr().addr();
    for (number, is_code, address) in black_box([by_name::addresses(), addresses()].concat()) {
        // SAFETY: each function takes a reference to a byte and returns its marker, and each static is one.
        let marker = unsafe {
            let start = match is_code {
                true => mem::transmute::<*const u8, extern "C" fn(&u8) -> *const u8>(address)(&0),
                false => address,
            };
            str::from_utf8(slice::from_raw_parts(start, 10)).unwrap()
        };
        let distance = address.addr().wrapping_sub(anchor).cast_signed();
        println!("{number},{marker},{},{distance}", address.addr());
    }
}
