//! Puts a version string and a function in sections of their own, then finds them as a flashing tool would: by
//! reading the program's file. No code refers to either, so only `used` keeps them.
//!
//! ```text
//! cargo run --release --example placement
//! ```

use std::error::Error;
use std::{env, fs};

use object::{Object, ObjectSection};

// A section's name goes to the linker as written, and Mach-O wants a segment in front of it.
#[cfg_attr(
    target_vendor = "apple",
    linkage::linkage(section = "__DATA,.version", used)
)]
#[cfg_attr(
    not(target_vendor = "apple"),
    linkage::linkage(section = ".version", used)
)]
static VERSION: [u8; 14] = *b"firmware 1.4.2";

#[cfg_attr(
    target_vendor = "apple",
    linkage::linkage(section = "__TEXT,.recover", used)
)]
#[cfg_attr(
    not(target_vendor = "apple"),
    linkage::linkage(section = ".recover", used)
)]
extern "C" fn recover() {
    println!("restoring the factory settings");
}

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = fs::read(env::current_exe()?)?;
    let file = object::File::parse(&*bytes)?;

    let version = file
        .section_by_name(".version")
        .ok_or("no version section")?;
    println!(
        "the version section holds {:?}",
        str::from_utf8(version.data()?)?
    );

    file.section_by_name(".recover")
        .filter(|section| section.size() > 0)
        .ok_or("no recovery code")?;
    println!("the recovery section holds code that nothing calls");
    Ok(())
}
