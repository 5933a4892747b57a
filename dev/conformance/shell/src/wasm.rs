//! A WebAssembly module, which `hosts/run-wasm.mjs` drives.

extern crate std;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn print_byte(byte: u8);
}

pub fn print(text: &str) {
    text.bytes().for_each(|byte| print_byte(byte));
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    crate::conformance_main();
}

/// A module has no exit, so its host says when it is done.
#[unsafe(no_mangle)]
extern "C" fn finish() {
    linkage::run_fini();
}
